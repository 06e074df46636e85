import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectNothingRunning,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  withoutRestartOf,
} from './support/expectations.ts';

// Servers e1 to e3 hold only etcd, and p1 and p2 only the control plane. The tests run in order.

const SITE = 'playbooks/site.yml';
const CONFIG_MAPS = '/api/v1/namespaces/kube-system/configmaps';
const ETCD_ONLY = { 'disable-apiserver': true, 'disable-controller-manager': true, 'disable-scheduler': true };
const ALL = ['e1', 'e2', 'e3', 'p1', 'p2', 'w'];
const allBut = (host) => ALL.filter((name) => name !== host);

describe.runIf(FULL)('split roles', () => {
  let cluster;
  let canary;

  async function expectCluster(names) {
    const [members, planes] = ['e', 'p'].map((kind) => names.filter((name) => name.startsWith(kind)));
    const rolesOf = ({ metadata }) =>
      [
        metadata.name,
        ...['etcd', 'control-plane'].filter((role) => metadata.labels[`node-role.kubernetes.io/${role}`]),
      ].join(' ');
    await expect
      .poll(async () => (await cluster.get('/api/v1/nodes')).items.map(rolesOf), { timeout: 30_000 })
      .toEqual(names.map((name) => `${name}${{ e: ' etcd', p: ' control-plane', w: '' }[name[0]]}`));
    for (const name of members) expect(await cluster.members(name)).toEqual(members);
    expect((await cluster.get(`${CONFIG_MAPS}/canary`)).metadata.uid).toBe(canary.metadata.uid);
    await cluster.create(CONFIG_MAPS, { metadata: { generateName: 'write-' } });

    expect(planes.map((name) => cluster.urlOf(name))).toContain(
      /server: (\S+)/.exec(await readFile(cluster.kubeconfig, 'utf8'))?.[1],
    );
    // A control plane needs its `server` at every start, so it names one that starts by itself.
    for (const name of planes)
      expect(members.map((member) => cluster.urlOf(member))).toContain((await cluster.joinKeys(name)).server);
  }

  beforeAll(async () => {
    const kinds = { e: ETCD_ONLY, p: { 'disable-etcd': true } };
    const varsOf = (name) => (name === 'w' ? {} : { k3s_control_node: true, k3s_server: kinds[name[0]] });
    // A control plane is listed first, and cannot be the founder.
    cluster = await TestCluster.start(Object.fromEntries(['p1', ...allBut('p1')].map((name) => [name, varsOf(name)])));
  });
  afterAll(() => cluster?.stop());

  test('they are installed in one run, and a second changes nothing', async () => {
    await rehearseAndRun(cluster, SITE);
    canary = await cluster.create(CONFIG_MAPS, { metadata: { name: 'canary' } });
    await expectCluster(ALL);
  });

  test('status finds nothing wrong, and counts only the members as voters', async () => {
    const { stdout } = expectStatus(await cluster.type(['status', '-i', 'inventory.yml', '--json']), 0);
    expect(JSON.parse(stdout)).toMatchObject({ findings: [], etcd: { voters: 3, failuresTolerated: 1 } });
  });

  test('the primary is refused until it is handed off, which restarts nothing', async () => {
    const refusal = await expectRefusal(cluster, 'playbooks/shrink.yml --limit e1', /e1 is the primary/);
    await withoutRestartOf(cluster, ALL, async () => expectStatus(await cluster.follow(refusal), 0));
    await expectCluster(ALL);
  });

  test.each(['e1', 'p1'])('%s is removed and added again', async (host) => {
    await withoutRestartOf(cluster, allBut(host), async () => {
      await rehearseAndRun(cluster, `playbooks/shrink.yml --limit ${host}`);
      await expectCluster(allBut(host));
      await expectNothingRunning(cluster, host);
      await rehearseAndRun(cluster, `playbooks/extend.yml --limit ${host}`);
    });
    await expectCluster(ALL);
  });

  test('the last control planes cannot leave, and no member is turned into one', async () => {
    await expectRefusal(cluster, 'playbooks/shrink.yml --limit p1,p2', /control plane|API/);
    const turned = JSON.stringify({ k3s_server: { 'disable-etcd': true } });
    await expectRefusal(cluster, `${SITE} --limit e3 -e '${turned}'`, /e3.*(etcd|role)/s);
  });

  test('they start from cold', async () => {
    await Promise.all(ALL.map((name) => cluster.sh(name, `systemctl stop ${cluster.program}`)));
    expectStatus(await cluster.run(SITE), 0);
    await expectCluster(ALL);
  });

  test('the backup brings them back on empty hosts', async () => {
    expectStatus(await cluster.run('playbooks/backup.yml'), 0);
    await Promise.all(ALL.map((name) => cluster.reimage(name)));
    expectStatus(await cluster.run('playbooks/restore.yml'), 0);
    await expectCluster(ALL);
    expectNoChange(await cluster.run(SITE));
  });

  test('with two members dead, the recovery keeps the third and the control planes', async () => {
    await Promise.all(['e1', 'e2'].map((name) => cluster.lab.hosts[name].powerOff()));
    await eventually('the quorum to go', () =>
      cluster.sh('e3', 'curl -s localhost:2381/metrics | grep "^etcd_server_has_leader 0"'),
    );
    const refusal = expectStatus(await cluster.run(`${SITE} -T 2`), 3);
    expectStatus(await cluster.follow(refusal), 0);
    await expectCluster(['e3', 'p1', 'p2', 'w']);
  });
});
