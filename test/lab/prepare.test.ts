import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { baton } from './support/baton.ts';
import { expectNoChange, expectStatus } from './support/expectations.ts';
import { startHosts } from './support/hosts.ts';
import { unpackOn } from './support/packages.ts';

// Real ufw and firewalld. The Raspberry Pi's file and nm-cloud-setup's units are made up, and SELinux is not run.

const CMDLINE = '/boot/firmware/cmdline.txt';
/** What the packages' install scripts would do, and a start. */
const FIREWALLS = {
  ufw: 'cp /usr/share/ufw/iptables/*.rules /usr/share/ufw/ufw.conf /etc/ufw && ufw allow 22/tcp && ufw --force enable',
  firewalld: `cd /usr/share/polkit-1/actions && ln -s *FirewallD1.server.policy.choice org.fedoraproject.FirewallD1.policy &&
    systemd-sysusers && systemctl daemon-reload && systemctl reload dbus && systemctl start firewalld`,
};
const PORTS = [7443, 2380, 10250, 9999];

let lab;

async function prepare(flags: string[], vars = {}) {
  const host = (name: string, more = {}) => [name, { ...lab.hostVars(name), ...more }];
  const server = { k3s_control_node: true, k3s_server: { 'https-listen-port': 7443, 'cluster-cidr': '10.52.0.0/16' } };
  const hosts = Object.fromEntries([host('ufw', server), host('firewalld', server), host('pi')]);
  await writeFile(
    join(lab.dir, 'inventory.yml'),
    stringify({ all: { hosts, vars: { ansible_user: 'ops', ...vars } } }),
  );
  const echo = process.env.BATON_LAB_ECHO === '1';
  return expectStatus(await baton(lab, ['run', 'playbooks/prepare.yml', '-i', 'inventory.yml', ...flags], { echo }), 0);
}

async function openPorts(from: string, to: string) {
  const attempt = `timeout 1 bash -c "</dev/tcp/${lab.hosts[to].address}/$port" 2>/dev/null && echo $port`;
  const open = await lab.hosts[from].sh(`for port in ${PORTS.join(' ')}; do ${attempt} & done; wait`);
  return PORTS.filter((port) => open.split('\n').includes(String(port)));
}

beforeAll(async () => {
  lab = await startHosts(['ufw', 'firewalld', 'pi', 'stranger']);
  const listen = `systemd-run systemd-socket-activate ${PORTS.map((port) => `-l ${port}`).join(' ')} -a /bin/true`;
  await Promise.all(
    Object.entries(FIREWALLS).map(async ([name, start]) => {
      await unpackOn(lab.hosts[name], 'firewalls');
      await lab.hosts[name].sh(`${listen} && ${start}`);
    }),
  );
  await lab.hosts.pi.sh(`set -e
    mkdir -p /boot/firmware; printf 'console=tty1 root=/dev/sda2 cgroup_memory=1 rootwait \\r\\n' >${CMDLINE}
    cd /sys/fs/cgroup; mount -t tmpfs hidden memory || mount --bind /dev/null cgroup.controllers
    printf '[Service]\\nExecStart=/bin/true\\n[Install]\\nWantedBy=multi-user.target\\n' >/etc/systemd/system/nm-cloud-setup.service
    systemctl enable nm-cloud-setup`);
});
afterAll(() => lab?.stop());

test('manage_firewall: false leaves firewalls alone', async () => {
  expectNoChange(await prepare(['--limit', 'ufw,firewalld'], { manage_firewall: false }));
});

test('a check lists the changes and makes none', async () => {
  const { stdout } = await prepare(['--check', '--diff']);
  for (const name of ['ufw', 'firewalld', 'pi']) expect(stdout).toMatch(new RegExp(`${name} .*changed=[1-9]`));
  expect(await Promise.all([openPorts('pi', 'ufw'), openPorts('pi', 'firewalld')])).toEqual([[], []]);
  expect(await lab.hosts.pi.sh(`cat ${CMDLINE}`)).not.toContain('cgroup_enable');
});

test('the API opens to everyone, the kubelet to nodes, also outside --limit, and etcd to servers', async () => {
  await prepare(['--limit', 'ufw,firewalld']);
  const paths = [
    ['ufw', 'firewalld'],
    ['firewalld', 'ufw'],
  ].map(([peer, to]) => Promise.all([peer, 'pi', 'stranger'].map((from) => openPorts(from, to))));
  for (const open of await Promise.all(paths)) expect(open).toEqual([[7443, 2380, 10250], [7443, 10250], [7443]]);

  const ufw = await lab.hosts.ufw.sh('cat /etc/ufw/user.rules');
  expect(ufw).toContain(`-p udp --dport 8472 -s ${lab.hosts.pi.address} -j ACCEPT`);
  expect(ufw).toContain('-s 10.52.0.0/16 -j ACCEPT');
  expect(await lab.hosts.firewalld.sh('cat /etc/firewalld/zones/trusted.xml')).toMatch(/10\.52\.0\.0.*10\.43\.0\.0/s);
  expect(await lab.hosts.firewalld.sh('cat /etc/firewalld/zones/public.xml')).toContain('8472');
});

test('a Pi gets the missing arguments on its one line, and is not rebooted', async () => {
  const { stdout } = await prepare(['--limit', 'pi']);
  expect(stdout).toContain('Reboot pi to turn its memory cgroup on.');
  expect((await lab.hosts.pi.exec(`cat ${CMDLINE}`)).stdout).toBe(
    'console=tty1 root=/dev/sda2 cgroup_memory=1 rootwait cgroup_enable=memory cgroup_enable=cpuset\r\n',
  );
  expect((await lab.hosts.pi.exec('systemctl is-enabled nm-cloud-setup')).stdout).toBe('disabled\n');
});

test('a second run changes nothing, and still asks for the reboot', async () => {
  const again = await prepare([]);
  expectNoChange(again);
  expect(again.stdout).toContain('Reboot pi to turn');
});
