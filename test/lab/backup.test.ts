import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FULL, TestCluster } from './support/cluster.ts';
import { expectNoChange, expectRefusal, expectStatus, stepsIn, watchIdentity } from './support/expectations.ts';

// The hosts live through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const RESTORE = 'playbooks/restore.yml -e k3s_backup=saved.backup';
const LATER = '/api/v1/namespaces/kube-public/configmaps';

let cluster;
let expectCluster;

beforeAll(async () => {
  const hosts = { a: { k3s_control_node: true }, b: { k3s_control_node: true }, w: {} };
  cluster = await TestCluster.start(hosts, { ansible_user: 'ops', k3s_server: { 'cluster-domain': 'saved.test' } });
  expectStatus(await cluster.run(SITE), 0);
  expectCluster = await watchIdentity(cluster, 'a');
});
afterAll(() => cluster?.stop());

const destroyAll = () => Promise.all(Object.keys(cluster.hosts).map((name) => cluster.reimage(name)));

test('a backup is one file that only its owner can read, and the token is not shown', async () => {
  const { output } = expectStatus(await cluster.run('playbooks/backup.yml -e k3s_backup=saved.backup -vvv'), 0);
  expect((await stat(join(cluster.lab.dir, 'saved.backup'))).mode & 0o777).toBe(0o600);
  expect(output).not.toContain(await cluster.sh('a', `cut -d: -f4 ${cluster.dataDir}/server/token`));
});

test('a damaged archive, a wrong token and a missing confirmation stop a restore before anything stops', async () => {
  const bytes = await readFile(join(cluster.lab.dir, 'saved.backup'));
  await writeFile(join(cluster.lab.dir, 'cut.backup'), bytes.subarray(0, bytes.length - 2000));
  const before = await cluster.fingerprint();
  const damaged = await cluster.run('playbooks/restore.yml -e k3s_backup=cut.backup -e k3s_confirm=destroy');
  expect(expectStatus(damaged, 1).stderr).toMatch(/cut\.backup cannot be used/);
  expect(await cluster.fingerprint()).toEqual(before);
  await expectRefusal(
    cluster,
    `${RESTORE} -e k3s_confirm=destroy -e k3s_control_token=other`,
    /k3s_control_token is not/,
  );
  await expectRefusal(cluster, RESTORE, /replaces the cluster's data.*k3s_confirm=destroy/s);
});

test.runIf(FULL)('a restore onto the same hosts takes the data back, and the other nodes join it', async () => {
  await cluster.create(LATER, { metadata: { name: 'later' } });
  const clusterId = async (name) => /"cluster_id":(\d+)/.exec(await cluster.etcdctl(name, 'member list -w json'))?.[1];
  const formerId = await clusterId('a');
  const restore = expectStatus(await cluster.run(`${RESTORE} -e k3s_confirm=destroy`), 0);
  expect(await clusterId('a')).not.toBe(formerId);
  expect(await clusterId('b')).toBe(await clusterId('a'));
  expect(stepsIn(restore).b.join('\n')).toMatch(/disable and stop.*move its datastore.*start/s);
  await expect(cluster.get(`${LATER}/later`)).rejects.toThrow('NotFound');
  await expectCluster(['a', 'b'], ['w']);
  expectNoChange(await cluster.run(SITE));
});

test('when all hosts are destroyed, the backup alone brings back the same CA, objects and settings', async () => {
  await destroyAll();
  cluster.vars.k3s_server = {};
  const before = await cluster.fingerprint();
  expectStatus(await cluster.run(`${RESTORE} --check`), 0);
  expect(await cluster.fingerprint()).toEqual(before);

  expectStatus(await cluster.run(RESTORE), 0);
  await expectCluster(['a', 'b'], ['w']);
  expect(await cluster.sh('b', `cat ${cluster.configDir}/config.yaml`)).toContain('saved.test');
  expectNoChange(await cluster.run(SITE));
});

test.runIf(FULL)(
  'one SQLite server is backed up and restored, and then grows to two on etcd once that is confirmed',
  async () => {
    await destroyAll();
    cluster.hosts = { a: cluster.hosts.a };
    expectStatus(await cluster.run(SITE), 0);
    const ca = await cluster.caOf('a');
    const expectGrown = await watchIdentity(cluster, 'a');
    expectStatus(await cluster.run('playbooks/backup.yml'), 0);
    await cluster.reimage('a');
    expectStatus(await cluster.run('playbooks/restore.yml'), 0);
    expect(await cluster.caOf('a')).toBe(ca);
    await cluster.get('/api/v1/namespaces/kube-system/configmaps/canary');

    cluster.hosts.b = { k3s_control_node: true };
    if (cluster.program === 'k8e') return void (await expectRefusal(cluster, SITE, /cannot move it to etcd/));
    await expectRefusal(cluster, SITE, /from SQLite to etcd.*k3s_confirm=migrate/s);
    expectStatus(await cluster.run(`${SITE} -e k3s_confirm=migrate`), 0);
    await stat(join(cluster.lab.dir, '.baton/inventory.backup.before-etcd'));
    await expectGrown(['a', 'b']);
    expectNoChange(await cluster.run(SITE));
  },
);
