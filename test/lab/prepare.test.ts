import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { baton } from './support/baton.ts';
import { expectNoChange, expectStatus } from './support/expectations.ts';
import { startHosts } from './support/hosts.ts';
import { unpackOn } from './support/packages.ts';

// Real ufw, firewalld and nftables. The Raspberry Pi's file, nm-cloud-setup's units and dnf are made up. SELinux is not run.

const CMDLINE = '/boot/firmware/cmdline.txt';
/** What the packages' install scripts would do, and a start. */
const FIREWALLS = {
  ufw: 'cp /usr/share/ufw/iptables/*.rules /usr/share/ufw/ufw.conf /etc/ufw && ufw allow 22/tcp && ufw --force enable',
  firewalld: `cd /usr/share/polkit-1/actions && ln -s *FirewallD1.server.policy.choice org.fedoraproject.FirewallD1.policy &&
    systemd-sysusers && systemctl daemon-reload && systemctl reload dbus && systemctl start firewalld`,
  nftables: `printf '%s\\n' 'flush ruleset' 'table inet filter {' \\
    'chain input { type filter hook input priority 0; policy drop; ct state established accept; tcp dport 22 accept; }' \\
    'chain forward { type filter hook forward priority 0; policy drop; }' '}' >/etc/nftables.conf && nft -f /etc/nftables.conf`,
};
const WALLED = Object.keys(FIREWALLS);
const PORTS = [7443, 2380, 10250, 9999];

let lab;

async function prepare(flags: string[], vars = {}) {
  const host = (name: string, more = {}) => [name, { ...lab.hostVars(name), ...more }];
  const server = { k3s_control_node: true, k3s_server: { 'https-listen-port': 7443, 'cluster-cidr': '10.52.0.0/16' } };
  const hosts = Object.fromEntries([
    host('ufw', server),
    host('firewalld', server),
    host('nftables', server),
    host('pi'),
  ]);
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
  lab = await startHosts(['ufw', 'firewalld', 'nftables', 'pi', 'stranger']);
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

test('manage_firewall: false leaves firewalls alone, and the kernel is still seen to', async () => {
  await prepare(['--limit', WALLED.join()], { manage_firewall: false });
  expect(await Promise.all(WALLED.map((name) => openPorts('pi', name)))).toEqual([[], [], []]);
  expect(await lab.hosts.ufw.sh('cat /etc/sysctl.d/90-k3s.conf /etc/modules-load.d/k3s.conf')).toMatch(
    /ip_forward = 1.*br_netfilter/s,
  );
});

test('a check lists the changes and makes none', async () => {
  const { stdout } = await prepare(['--check', '--diff']);
  for (const name of [...WALLED, 'pi']) expect(stdout).toMatch(new RegExp(`${name} .*changed=[1-9]`));
  expect(await Promise.all(WALLED.map((name) => openPorts('pi', name)))).toEqual([[], [], []]);
  expect(await lab.hosts.pi.sh(`cat ${CMDLINE}`)).not.toContain('cgroup_enable');
});

test('the API opens to everyone, the kubelet to nodes, also outside --limit, and etcd to servers', async () => {
  await prepare(['--limit', WALLED.join()]);
  const paths = [
    ['ufw', 'firewalld'],
    ['firewalld', 'ufw'],
    ['ufw', 'nftables'],
  ].map(([peer, to]) => Promise.all([peer, 'pi', 'stranger'].map((from) => openPorts(from, to))));
  for (const open of await Promise.all(paths)) expect(open).toEqual([[7443, 2380, 10250], [7443, 10250], [7443]]);

  const ufw = await lab.hosts.ufw.sh('cat /etc/ufw/user.rules');
  expect(ufw).toContain(`-p udp --dport 8472 -s ${lab.hosts.pi.address} -j ACCEPT`);
  expect(ufw).toContain('-s 10.52.0.0/16 -j ACCEPT');
  expect(await lab.hosts.firewalld.sh('cat /etc/firewalld/zones/trusted.xml')).toMatch(/10\.52\.0\.0.*10\.43\.0\.0/s);
  expect(await lab.hosts.firewalld.sh('cat /etc/firewalld/zones/public.xml')).toContain('8472');
});

test('the rules of nftables are the same after its config is loaded again', async () => {
  const before = await lab.hosts.nftables.sh('nft list ruleset');
  expect(before).toMatch(/jump k3s_forward.*ip daddr 10\.52\.0\.0\/16 accept/s);
  expect(await lab.hosts.nftables.sh('nft -f /etc/nftables.conf && nft list ruleset')).toBe(before);
});

test("with an air gap, the policy's packages are handed to dnf with its repositories off", async () => {
  await mkdir(join(lab.dir, 'airgap'));
  for (const name of ['k3s', 'k3s-selinux-1.6.rpm', 'container-selinux-2.rpm'])
    await writeFile(join(lab.dir, 'airgap', name), name);
  await lab.hosts.pi.sh(
    `printf '#!/bin/sh\\necho "$1 $3" >/asked; shift 3; cat "$@" >>/asked' >/usr/bin/dnf; chmod +x /usr/bin/dnf`,
  );
  const tasks = [{ include_role: { name: 'k3s_prepare', tasks_from: 'selinux' } }];
  const vars = { airgap_dir: join(lab.dir, 'airgap'), ansible_facts: { pkg_mgr: 'dnf' } };
  await writeFile(
    join(lab.dir, 'selinux.yml'),
    stringify([{ hosts: 'pi', become: true, gather_facts: false, vars, tasks }]),
  );
  expectStatus(await baton(lab, ['run', 'selinux.yml', '-i', 'inventory.yml']), 0);
  expect(await lab.hosts.pi.sh('rm /usr/bin/dnf; cat /asked')).toBe(
    'install --disablerepo=*\ncontainer-selinux-2.rpmk3s-selinux-1.6.rpm',
  );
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
