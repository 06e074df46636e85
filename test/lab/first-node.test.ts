import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectNothingRunning,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  stepsIn,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';

// One cluster lives through this file, so the tests run in order.

const ALL = ['tick', 'trick', 'track'];
const allBut = (host) => ALL.filter((name) => name !== host);

let cluster;
let expectCluster;

beforeAll(async () => {
  cluster = await TestCluster.startFirstNodeCase();
});
afterAll(() => cluster?.stop());

test('a playbook written for xanmanning.k3s installs three servers', async () => {
  const usersOwn = join(cluster.lab.home, '.kube/config');
  await mkdir(join(cluster.lab.home, '.kube'));
  await writeFile(usersOwn, 'mine');

  expectStatus(await cluster.run('site.yml --check'), 0);
  expect(cluster.releases.requests).toEqual([]);
  const install = await rehearseAndRun(cluster, 'site.yml');

  expect(install.output).toContain("xanmanning.k3s runs Baton's own role");
  expectCluster = await watchIdentity(cluster, 'tick');
  await expectCluster(ALL);
  expect((await stat(cluster.kubeconfig)).mode & 0o777).toBe(0o600);
  expect(await readFile(usersOwn, 'utf8')).toBe('mine');
});

function marking(host, state, line) {
  cluster.hosts[host].k3s_state = state;
  return line;
}

describe.each([
  {
    way: 'k3s_state',
    removing: (host) => marking(host, 'uninstalled', 'site.yml'),
    adding: (host) => marking(host, 'installed', 'site.yml'),
  },
  {
    way: 'k3s_state and --limit',
    removing: (host) => `site.yml -e k3s_state=uninstalled --limit ${host}`,
    adding: (host) => `site.yml --limit ${host}`,
  },
  {
    way: 'shrink.yml and extend.yml',
    removing: (host) => `playbooks/shrink.yml -u ops --limit ${host}`,
    adding: (host) => `playbooks/extend.yml -u ops --limit ${host}`,
  },
])('by $way', ({ removing, adding }) => {
  const takeOutAndAddBack = (host) =>
    withoutRestartOf(cluster, allBut(host), async () => {
      await rehearseAndRun(cluster, removing(host));
      await expectCluster(allBut(host));
      await expectNothingRunning(cluster, host);
      await rehearseAndRun(cluster, adding(host));
      await expectCluster(ALL);
    });

  test('track is removed and added again', () => takeOutAndAddBack('track'));

  test('tick is refused until it is handed off, by the command that the refusal names', async () => {
    const refusal = await expectRefusal(cluster, removing('tick'), /tick is the primary/);
    expect(refusal.stderr).toMatch(/baton run playbooks\/handoff\.yml -i inventory\.yml .*k3s_handoff=trick/);
    await withoutRestartOf(cluster, ALL, async () => {
      expectStatus(await cluster.follow(refusal), 0);
      expectNoChange(await cluster.follow(refusal));
    });
    expect((await cluster.joinKeys('trick'))['cluster-init']).toBe(true);
    await expectCluster(ALL);
  });

  test('tick is then removed and added again', async () => {
    await takeOutAndAddBack('tick');
    expectNoChange(await cluster.run('site.yml'));
  });

  test('a hand-off with no host named makes tick the primary again, once', async () => {
    await withoutRestartOf(cluster, ALL, () => rehearseAndRun(cluster, 'playbooks/handoff.yml -u ops'));
    expect((await cluster.joinKeys('tick'))['cluster-init']).toBe(true);
  });
});

test('shrink.yml refuses to run without --limit', async () => {
  await expectRefusal(cluster, 'playbooks/shrink.yml -u ops', /needs --limit/);
});

test('three servers shrink to two and then to one, each time losing the etcd leader, and the API stays writable', async () => {
  let servers = ALL;
  for (const leaver of ['tick', 'trick']) {
    await cluster.makeLeader(leaver, servers);
    servers = servers.filter((name) => name !== leaver);
    const line = `playbooks/shrink.yml -u ops --limit ${leaver} -e k3s_handoff=auto`;
    const removal = await withoutRestartOf(cluster, servers, () => rehearseAndRun(cluster, line));
    expect(stepsIn(removal)[leaver].join('\n')).toMatch(
      /snapshot.*drain.*disable.*move etcd leadership.*remove \w+ from etcd, and stop.*confirm.*locks.*delete the Node.*delete \/var/s,
    );
    await expectCluster(servers);
  }
});

test('the last server goes only with the whole cluster, and its snapshots stay with their token', async () => {
  const token = await cluster.sh('track', `cat ${cluster.dataDir}/server/token`);
  await expectRefusal(cluster, 'playbooks/shrink.yml -u ops --limit track', /ends the cluster.*k3s_confirm=destroy/s);
  await rehearseAndRun(cluster, 'playbooks/uninstall.yml -u ops -e k3s_confirm=destroy');

  await expectNothingRunning(cluster, 'track');
  expect(await cluster.sh('track', `ls ${cluster.dataDir}/server/db/snapshots`)).toMatch(/^baton-track-/);
  expect(await cluster.sh('track', `cat ${cluster.dataDir}/server/db/snapshots.tokens`)).toBe(token);
  await expect(stat(cluster.kubeconfig)).rejects.toThrow('ENOENT');
});
