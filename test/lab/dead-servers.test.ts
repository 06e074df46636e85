import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';

// One cluster lives through this file, so the tests run in order.

const SITE = 'playbooks/site.yml -T 2';
const SHRINK = 'playbooks/shrink.yml -T 2 --limit';

let cluster;
let expectCluster;

beforeAll(async () => {
  cluster = await TestCluster.start({ a: {}, b: {}, c: {}, d: {} }, { ansible_user: 'ops', k3s_control_node: true });
  expectStatus(await cluster.run(`${SITE} --limit a,b,c`), 0);
  expectCluster = await watchIdentity(cluster, 'a');
});
afterAll(() => cluster?.stop());

test('a server whose SSH alone is broken cannot be called dead', async () => {
  const rule = 'INPUT -p tcp --dport 22 -j DROP';
  await cluster.sh('c', `iptables -w -I ${rule}`);
  await expectRefusal(cluster, `${SHRINK} c -e k3s_dead=c`, /its etcd member still answers/);
  await cluster.sh('c', `iptables -w -D ${rule}`);
});

test('while the primary is dead, no server joins or leaves, and it goes only when called dead and handed off', async () => {
  await cluster.makeLeader('b', ['a', 'b', 'c']);
  await cluster.lab.hosts.a.powerOff();
  await expectRefusal(cluster, SITE, /d cannot join while an etcd member is not healthy: a/);
  await expectRefusal(cluster, `${SHRINK} c`, /cannot leave while another etcd member is not: a/);
  await expectRefusal(cluster, `${SHRINK} a`, /could not be read.*k3s_dead=a/s);
  await expectRefusal(cluster, `${SHRINK} a -e k3s_dead=a`, /a is the primary/);
});

test('a new server takes the place of the dead primary in one run, which removes first and then adds', async () => {
  const line = `${SITE} -e k3s_dead=a -e k3s_handoff=auto`;
  const { stdout, stderr } = await withoutRestartOf(cluster, ['b', 'c'], () => rehearseAndRun(cluster, line));
  expect(stdout).toMatch(/- remove a from etcd.*changed: \[d\]/s);
  expect(stderr).toContain('its disk is not cleaned');
  await expectCluster(['b', 'c', 'd']);
});

test('the dead server boots again, and neither rejoins nor founds', async () => {
  const { program, dataDir, lab } = cluster;
  await lab.hosts.a.powerOn();
  await eventually('its tombstone', () => cluster.sh('a', `ls ${dataDir}/server/db/etcd/tombstone`));
  await cluster.sh('a', `systemctl restart --no-block ${program}`);
  await eventually('the refusal to start', () =>
    cluster.sh('a', `journalctl -u ${program} | grep 'Run Baton to add it again'`),
  );
  await expectCluster(['b', 'c', 'd']);
  expect(expectStatus(await cluster.type(['status', '-i', 'inventory.yml']), 2).stdout).toMatch(/^a .*removed/m);
  await lab.hosts.a.remove();
  delete cluster.hosts.a;
});

test('with one server dead and one reimaged, the refusal names the recovery, which keeps the cluster', async () => {
  await cluster.lab.hosts.b.powerOff();
  await cluster.reimage('c');
  const refusal = await expectRefusal(cluster, SITE, /does not answer: 1 of its 3.*recover\.yml.*k3s_dead=b/s);
  expectStatus(await cluster.follow(refusal), 0);
  expectNoChange(await cluster.follow(refusal));
  await expectCluster(['c', 'd']);
  expect(await cluster.sh('d', `ls ${cluster.dataDir}/server/db/set-aside/*/member`)).toContain('wal');

  // The server that joined holds the same data as the survivor, and not merely the same membership.
  const { header } = JSON.parse(await cluster.etcdctl('d', 'get health -w json'));
  const hashOn = async (name) =>
    JSON.parse(await cluster.etcdctl(name, `endpoint hashkv --rev ${header.revision} -w json`))[0].HashKV.hash;
  expect(await hashOn('c')).toBe(await hashOn('d'));
});

test.runIf(FULL)('a survivor that restarts straight after the leader has left comes back alone', async () => {
  await cluster.makeLeader('c', ['c', 'd']);
  expectStatus(await cluster.run(`${SHRINK} c -e k3s_dead=b -e k3s_handoff=auto`), 0);
  await cluster.lab.hosts.d.reboot();
  await eventually('the API to be back', async () => (await cluster.kubectl(['get', '--raw', '/readyz'])) === 'ok');
  await expectCluster(['d']);
});
