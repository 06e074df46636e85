import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestCluster } from './support/cluster.ts';
import {
  expectNothingRunning,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  withoutRestartOf,
} from './support/expectations.ts';
import { startExternalEtcd } from './support/external-etcd.ts';
import { POSTGRES_PASSWORD, startPostgres } from './support/postgres.ts';

// The hosts live through this file, so the tests run in order. A real binary gets PostgreSQL, the stand-in an etcd.

const SITE = 'playbooks/site.yml';
const CANARY = '/api/v1/namespaces/kube-system/configmaps';

let cluster;

beforeAll(async () => {
  cluster = await TestCluster.start({ a: { k3s_control_node: true }, b: { k3s_control_node: true }, store: {} });
  const startStore = cluster.k3s.kind === 'real' ? startPostgres : startExternalEtcd;
  cluster.vars.k3s_server = { 'datastore-endpoint': await startStore(cluster.lab.hosts.store) };
  delete cluster.hosts.store;
});
afterAll(() => cluster?.stop());

test('empty hosts prove nothing, so the token is required', async () => {
  await expectRefusal(cluster, SITE, /do not prove.*k3s_control_token/s);
});

test('two servers share the datastore, and the first is handed off, removed and added again', async () => {
  cluster.vars.k3s_control_token = 'a-long-secret';
  const install = await rehearseAndRun(cluster, `${SITE} -vvv --diff`);
  expect(install.output).not.toContain(cluster.vars.k3s_server['datastore-endpoint']);
  expect(install.output).not.toContain(POSTGRES_PASSWORD);
  const canary = await cluster.create(CANARY, { metadata: { name: 'canary' } });

  await withoutRestartOf(cluster, ['b'], async () => {
    const refusal = await expectRefusal(cluster, 'playbooks/shrink.yml --limit a', /a is the primary/);
    expectStatus(await cluster.follow(refusal), 0);
    await rehearseAndRun(cluster, 'playbooks/shrink.yml --limit a');
    await expectNothingRunning(cluster, 'a');
    expect(await cluster.nodes()).toEqual(['b']);
    await rehearseAndRun(cluster, SITE);
  });
  // Neither has etcd data of its own, and the first has to start while the other is down.
  for (const name of ['a', 'b']) await cluster.sh(name, `systemctl stop ${cluster.program}`);
  for (const name of ['a', 'b']) await cluster.sh(name, `timeout 150 systemctl start ${cluster.program}`);
  expect(await cluster.nodes()).toEqual(['a', 'b']);
  expect(await cluster.caOf('a')).toBe(await cluster.caOf('b'));
  expect((await cluster.get(`${CANARY}/canary`)).metadata.uid).toBe(canary.metadata.uid);
  // A kubelet that has just started may report NotReady for a moment.
  const status = async () => (await cluster.type(['status', '-i', 'inventory.yml'])).stdout;
  await expect.poll(status, { timeout: 60_000, interval: 2000 }).toMatch(/ is healthy/);
});
