import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, TestCluster } from './support/cluster.ts';
import { expectNoChange, expectRefusal, expectStatus, withoutRestartOf } from './support/expectations.ts';

// The lab cannot pull kube-vip, so the tests move its address by hand. They share one cluster, and run in order.

const SITE = 'playbooks/site.yml';
const DAEMON_SET = '/apis/apps/v1/namespaces/kube-system/daemonsets/kube-vip';

let cluster;
let vip: string;

const announceOn = (name: string) => cluster.sh(name, `ip address add ${vip}/32 dev eth0`);

async function expectVipInUse() {
  expect((await cluster.joinKeys('w')).server).toBe(`https://${vip}:6443`);
  expect(await readFile(cluster.kubeconfig, 'utf8')).toContain(`server: https://${vip}:6443`);
}

beforeAll(async () => {
  cluster = await TestCluster.start({ a: { k3s_control_node: true }, b: { k3s_control_node: true }, w: {}, other: {} });
  delete cluster.hosts.other;
  vip = cluster.lab.gateway.replace(/\d+$/, '200');
  Object.assign(cluster.vars, { k3s_registration_address: vip, k3s_kube_vip: true });
});
afterAll(() => cluster?.stop());

test("kube-vip takes neither a name nor a host's own address", async () => {
  const { stderr } = expectStatus(await cluster.run(`${SITE} -e k3s_registration_address=api.example.test`), 1);
  expect(stderr).toMatch(/needs an IP address.*inventory\.yml:\d+/s);
  await expectRefusal(cluster, `${SITE} -e k3s_registration_address=${cluster.lab.hosts.a.address}`, /away from a/);
});

test('agents and the kubeconfig use the address, and no node takes it as its own', async () => {
  // First on the interface, where k3s would pick it.
  const own = `${cluster.lab.hosts.a.address}/24 dev eth0`;
  await announceOn('a');
  await cluster.sh(
    'a',
    `ip address del ${own}; ip address add ${own}; ip route replace default via ${cluster.lab.gateway}`,
  );
  expectStatus(await cluster.run(SITE), 0);

  await expectVipInUse();
  expect((await cluster.joinKeys('b')).server).toBe(cluster.urlOf('a'));
  const { items } = await cluster.get('/api/v1/nodes');
  expect(items.map(({ status }) => status.addresses[0].address)).toEqual(
    ['a', 'b', 'w'].map((name) => cluster.lab.hosts[name].address),
  );
  expectNoChange(await cluster.run(SITE));
});

test('the API server takes the manifest, which is the same on all servers', async () => {
  const manifest = (name: string) => cluster.sh(name, `cat ${cluster.dataDir}/server/manifests/baton-kube-vip.yaml`);
  expect(await manifest('b')).toBe(await manifest('a'));
  await eventually(
    'a pod for each server',
    async () => (await cluster.get(DAEMON_SET)).status.currentNumberScheduled === 2,
  );
  const { spec } = (await cluster.get(DAEMON_SET)).spec.template;
  expect(spec.containers[0].env).toContainEqual({ name: 'address', value: vip });
  const question = 'auth can-i update leases -n kube-system --as system:serviceaccount:kube-system:kube-vip';
  expect(await cluster.kubectl(question.split(' '))).toBe('yes');
});

test('no cluster is founded while one answers at the address', async () => {
  const { hosts } = cluster;
  cluster.hosts = { other: {} };
  await expectRefusal(cluster, SITE, /yet one answers at/).finally(() => {
    cluster.hosts = hosts;
  });
});

test("a leaver's own address is refused", async () => {
  const own = `-e k3s_kube_vip=false -e k3s_registration_address=${cluster.lab.hosts.b.address}`;
  await expectRefusal(cluster, `playbooks/shrink.yml --limit b ${own}`, /is b's own, and b is to leave/);
});

test('hand-off and shrink keep the address, and the server that held it lets go of it', async () => {
  await withoutRestartOf(cluster, ['b', 'w'], async () => {
    expectStatus(await cluster.run('playbooks/handoff.yml -e k3s_handoff=b'), 0);
    await expectVipInUse();
    expectStatus(await cluster.run('playbooks/shrink.yml --limit a'), 0);
  });
  await expectVipInUse();
  expect(await cluster.sh('a', 'ip -o address')).not.toContain(vip);

  await cluster.sh('b', 'echo 1 >/proc/sys/net/ipv4/conf/eth0/arp_notify');
  await announceOn('b');
  // A change to the link makes Linux send the gratuitous ARP that kube-vip would.
  await cluster.sh('b', 'ip link set eth0 address "$(cat /sys/class/net/eth0/address)"');
  expect(await cluster.nodes()).toEqual(['b', 'w']);
  delete cluster.hosts.a;
  expectNoChange(await cluster.run(SITE));
});
