import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestCluster } from './support/cluster.ts';
import { expectRefusal, expectStatus, stepsIn } from './support/expectations.ts';

// No cluster is ever started here: every run has to stop before its first write.

const SITE = 'playbooks/site.yml';
const hosts = () => ({ a: { k3s_control_node: true }, b: { k3s_control_node: true }, w: {} });

let cluster;

beforeAll(async () => {
  cluster = await TestCluster.start(hosts());
});
afterAll(() => cluster?.stop());

/** Breaks hosts by one script each, and mends them by another. */
async function whileBroken(damage: Record<string, [string, string]>, work) {
  for (const [name, [breaking]] of Object.entries(damage)) await cluster.sh(name, breaking);
  try {
    await work();
  } finally {
    for (const [name, [, mending]] of Object.entries(damage)) await cluster.sh(name, mending);
    cluster.hosts = hosts();
  }
}

const shadow = (tool, script) =>
  `printf '#!/bin/sh\\n%s\\n' '${script}' >/usr/local/bin/${tool}; chmod +x /usr/local/bin/${tool}`;

test('all findings come in one report', async () => {
  const { dataDir } = cluster;
  const damage = {
    a: [
      `systemd-run --unit squatter systemd-socket-activate -l 6443 -a /bin/true; ${shadow('curl', '/usr/bin/curl "$@" | sed s/HTTP2//')}`,
      'systemctl stop squatter; rm /usr/local/bin/curl',
    ],
    b: [
      `iptables -w -I INPUT -p tcp --dport 2380 -j DROP; mkdir -p ${dataDir}; mount -t tmpfs -o size=64m small ${dataDir}`,
      `iptables -w -D INPUT 1; umount ${dataDir}`,
    ],
    // The clock is the machine's own, so only its reading is changed.
    w: [shadow('date', 'exec /bin/date -d "-10 minutes" "$@"'), 'rm /usr/local/bin/date'],
  };
  await whileBroken(damage, async () => {
    cluster.hosts.a.k3s_server = { 'cluster-cidr': '10.99.0.0/16', 'tls-sna': ['x'] };
    cluster.hosts.w.k3s_agent = { disable: ['traefik'], 'node-ip': '192.0.2.99' };
    const { stderr } = await expectRefusal(cluster, SITE, /1\. /);
    for (const finding of [
      /On a, another program listens on port 6443/,
      /a lacks curl with HTTP\/2/,
      /a cannot reach b \(\S+\) on TCP port 2380/,
      /b has 64 MiB free/,
      /The clock of w is (599|60\d) s behind that of a/,
      /cluster-cidr must be the same on all servers.*a: 10\.99\.0\.0\/16; b: 10\.42\.0\.0\/16/,
      /"tls-sna" \(inventory\.yml:\d+\) is not a key/,
      /Did you mean "tls-san"/,
      /"disable" \(inventory\.yml:\d+\) is for servers only/,
      /node-ip is 192\.0\.2\.99, which is not an address of w/,
    ]) {
      expect(stderr).toMatch(finding);
    }
  });
});

test('sudo is checked on every host before any is changed', async () => {
  await whileBroken({}, async () => {
    cluster.hosts.w.ansible_user = 'guarded';
    await expectRefusal(cluster, SITE, /w answers, but could not be read.*password.*-K/s);
  });
});

test('two hosts with one hostname are refused', async () => {
  await whileBroken({ w: ['hostname B', 'hostname w'] }, () =>
    expectRefusal(cluster, SITE, /b and w would be the same Node, "b"/),
  );
});

test('a host that runs another kind of Kubernetes, or a unit that cannot be read, is left alone', async () => {
  const unit = `/etc/systemd/system/${cluster.program}-agent.service`;
  const damage = {
    a: ['install -D /dev/null /etc/kubernetes/kubelet.conf', 'rm -r /etc/kubernetes'],
    w: [`printf '[Service]\\nExecStart=/bin/true\\n' >${unit}`, `rm ${unit}; systemctl daemon-reload`],
  };
  await whileBroken(damage, () =>
    expectRefusal(cluster, SITE, /a runs kubeadm.*w has a unit that Baton cannot adopt/s),
  );
});

test('on hosts with two networks, the address is picked by interface or CIDR, pinned, and tried', async () => {
  const damage = Object.fromEntries(
    ['a', 'b', 'w'].map((name, index) => [
      name,
      [`ip address add 198.51.100.${index + 1}/24 dev eth0`, `ip address del 198.51.100.${index + 1}/24 dev eth0`],
    ]),
  );
  await whileBroken(damage, async () => {
    const { stdout } = expectStatus(await cluster.run(`${SITE} --check --diff -e k3s_node_network=198.51.100.0/24`), 0);
    expect(stdout).toContain('+node-ip: 198.51.100.2');
    expect(stdout).toContain('+server: https://198.51.100.1:6443');
    const byInterface = expectStatus(await cluster.run(`${SITE} --check --diff -e k3s_node_network=eth0`), 0);
    expect(byInterface.stdout).toContain(`+node-ip: ${cluster.lab.hosts.b.address}`);
    await expectRefusal(cluster, `${SITE} -e k3s_node_network=eth7`, /a has no address on eth7/);
    const dualStack = { k3s_node_network: 'eth0', k3s_server: { 'cluster-cidr': '10.42.0.0/16,fd00:42::/56' } };
    await expectRefusal(cluster, `${SITE} -e '${JSON.stringify(dualStack)}'`, /dual-stack cluster needs two/);
  });
});

test('of an air-gap folder for two architectures, a host gets the images of its own', async () => {
  const folder = join(cluster.lab.dir, 'airgap');
  const images = ['k3s-airgap-images-amd64.tar.zst', 'k3s-airgap-images-arm64.tar.zst', 'own.tar'];
  await mkdir(folder);
  for (const name of [cluster.program, `${cluster.program}-arm64`, ...images])
    await writeFile(join(folder, name), name);
  await whileBroken(
    { w: [shadow('uname', '/bin/uname "$@" | sed s/x86_64/aarch64/'), 'rm /usr/local/bin/uname'] },
    async () => {
      const check = expectStatus(await cluster.run(`${SITE} --check -e k3s_airgap_dir=airgap`), 0);
      const { a, w } = stepsIn(check);
      expect(a.join()).toMatch(/images-amd64.*own\.tar/);
      expect(a.join()).not.toContain('arm64');
      expect(w.join()).toMatch(/images-arm64.*own\.tar/);
      expect(w.join()).not.toContain('amd64');
    },
  );
});

test.each([
  ['k3s_state: gone', { k3s_state: 'gone' }, /k3s_state.*inventory\.yml:\d+/s],
  [
    'a token in k3s_server',
    { k3s_server: { token: 'x' } },
    /cannot set "token".*inventory\.yml:\d+.*k3s_control_token/s,
  ],
  [
    'a variable that is not supported',
    { k3s_config_yaml_d_dir: '/opt/drop-ins' },
    /would not read k3s_config_yaml_d_dir.*inventory\.yml:\d+/s,
  ],
  ['a version with no build', { k3s_release_version: '1.34.3' }, /neither a version nor a channel/],
  ['a dead host that is not in the inventory', { k3s_dead: ['c'] }, /k3s_dead names "c"/],
  ['a binary that is not there', { k3s_binary: 'nowhere/k3s' }, /k3s_binary cannot be read/],
])('%s is bad input', async (_, variables, message) => {
  await whileBroken({}, async () => {
    Object.assign(cluster.hosts.a, variables);
    expect(expectStatus(await cluster.run(SITE), 1).stderr).toMatch(message);
  });
});
