import { afterAll, expect, test } from 'vitest';
import { FULL, TestCluster } from './support/cluster.ts';
import {
  expectNothingRunning,
  expectStatus,
  rehearseAndRun,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';

// SSH stays on IPv4. The nodes, etcd and the loopback ports are on IPv6.

const ADDRESSES = { a: 'fd00:7::a', b: 'fd00:7::b', w: 'fd00:7::c' };

let cluster;
afterAll(() => cluster?.stop());

test.runIf(FULL)('a cluster on IPv6 is installed, and its first server is removed and added again', async () => {
  cluster = await TestCluster.start(
    { a: { k3s_control_node: true }, b: { k3s_control_node: true }, w: {} },
    {
      ansible_user: 'ops',
      k3s_node_network: 'FD00:7:0::/64',
      k3s_server: { 'cluster-cidr': 'fd00:42::/56', 'service-cidr': 'fd00:43::/112' },
    },
    {},
    'stand-in',
  );
  cluster.urlOf = (name) => `https://[${ADDRESSES[name]}]:6443`;
  for (const [name, address] of Object.entries(ADDRESSES)) {
    await cluster.sh(
      name,
      `echo 0 >/proc/sys/net/ipv6/conf/eth0/disable_ipv6 && ip address add ${address}/64 dev eth0 nodad`,
    );
  }

  await rehearseAndRun(cluster, 'playbooks/site.yml');
  const expectCluster = await watchIdentity(cluster, 'a');
  await expectCluster(['a', 'b'], ['w']);
  const { items } = await cluster.get('/api/v1/nodes');
  expect(items.map(({ status }) => status.addresses[0].address)).toEqual(Object.values(ADDRESSES));
  expect(await cluster.etcdctl('a', 'member list')).toContain('https://[fd00:7::b]:2380');
  expectStatus(await cluster.type(['status', '-i', 'inventory.yml']), 0);

  await withoutRestartOf(cluster, ['b', 'w'], async () => {
    await rehearseAndRun(cluster, 'playbooks/shrink.yml --limit a -e k3s_handoff=auto');
    await expectCluster(['b'], ['w']);
    await expectNothingRunning(cluster, 'a');
    await rehearseAndRun(cluster, 'playbooks/extend.yml --limit a');
  });
  await expectCluster(['a', 'b'], ['w']);
  expectStatus(await cluster.run('playbooks/backup.yml'), 0);
});
