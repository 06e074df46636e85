import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import { expectStatus, rehearseAndRun, stepsIn, watchIdentity, withoutRestartOf } from './support/expectations.ts';

// What joining and leaving do to the rest of a cluster. One cluster lives through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const DEPLOYED = '/api/v1/namespaces/kube-system/configmaps/deployed';

describe.runIf(FULL)('three servers and an agent', () => {
  let cluster;
  let expectCluster;

  const status = async () => JSON.parse((await cluster.type(['status', '-i', 'inventory.yml', '--json'])).stdout);
  const removeByHand = async (name, through) => {
    await cluster.makeLeader(through, [name, through]);
    const [, id] = (await cluster.etcdctl(name, 'endpoint status')).split(', ');
    await eventually('etcd to remove it', () => cluster.etcdctl(through, `member remove ${id}`));
    await eventually('the tombstone', () => cluster.sh(name, `ls ${cluster.dataDir}/server/db/etcd/tombstone`));
  };

  beforeAll(async () => {
    const server = () => ({ k3s_control_node: true });
    cluster = await TestCluster.start({ a: server(), b: server(), c: server(), w: {} });
    const manifest = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'deployed', namespace: 'kube-system' } };
    await writeFile(join(cluster.lab.dir, 'deployed.json'), JSON.stringify(manifest));
    cluster.vars.k3s_manifests = ['deployed.json'];
    expectStatus(await cluster.run(`${SITE} --limit a`), 0);
    expectCluster = await watchIdentity(cluster, 'a');
  });
  afterAll(() => cluster?.stop());

  test('with any number of forks, etcd never has two learners, and a snapshot comes first', async () => {
    let growing = true;
    const run = cluster.run(`${SITE} --forks 50`).finally(() => {
      growing = false;
    });
    const learners = new Set();
    while (growing) learners.add((await cluster.etcdctl('a', 'member list; sleep 0.1')).match(/true$/gm)?.length ?? 0);
    expect(expectStatus(await run, 0).stdout).toMatch(/- .*snapshot.*- start /s);
    expect([...learners].sort()).toEqual([0, 1]);
    await expectCluster(['a', 'b', 'c'], ['w']);
  });

  test('a member that has outlived its Node shows in status, and goes when its host is added again', async () => {
    await cluster.reimage('c');
    // Without its label, the Node takes no member with it.
    await cluster.kubectl(['label', 'node', 'c', 'node-role.kubernetes.io/etcd-']);
    await cluster.kubectl(['delete', 'node', 'c', '--timeout=90s']);
    expect(await cluster.members('a')).toEqual(['a', 'b', 'c']);
    expect((await status()).hosts[2]).toMatchObject({ name: 'c', state: 'reimaged', member: {} });

    expect(await cluster.sh('a', 'command -v etcdctl; true')).toBe('');
    await withoutRestartOf(cluster, ['a', 'b', 'w'], () => rehearseAndRun(cluster, 'playbooks/extend.yml --limit c'));
    await expectCluster(['a', 'b', 'c'], ['w']);
  });

  test('a removed server stays out through a crash and a reboot, and its removal leaves the locks of others alone', async () => {
    const holders = () =>
      cluster.kubectl([
        'get',
        'leases',
        '-n',
        'kube-system',
        '-o',
        'jsonpath={.items[?(@.metadata.name=="kube-scheduler")].spec.holderIdentity}',
      ]);
    const before = await holders();
    expect(before).toMatch(/^a_/);
    await removeByHand('c', 'a');
    for (const blow of [
      () => cluster.lab.hosts.c.exec(`kill -9 ${cluster.mainPid}`),
      () => cluster.lab.hosts.c.reboot(),
    ]) {
      const since = Math.floor(Date.now() / 1000);
      await blow();
      await eventually('the refusal to start', () =>
        cluster.sh('c', `journalctl -u ${cluster.program} --since @${since} | grep 'Run Baton to add it again'`),
      );
      expect(await cluster.members('a')).toEqual(['a', 'b']);
    }
    expectStatus(await cluster.run(SITE), 0);
    await expectCluster(['a', 'b', 'c'], ['w']);
    expect(await holders()).toBe(before);
  });

  test("when the primary has gone, the manifests stay, the agent's pods can be reached, and every node restarts", async () => {
    const overrides = JSON.stringify({ spec: { nodeName: 'w', terminationGracePeriodSeconds: 1 } });
    const pod = ['talker', '--image=lab.test/busybox:1', `--overrides=${overrides}`];
    await cluster.kubectl(['run', ...pod, '--command', '--', 'sh', '-c', 'echo hello; sleep 3600']);
    await cluster.kubectl(['wait', '--for=condition=Ready', 'pod/talker', '--timeout=90s']);
    const deployed = await cluster.get(DEPLOYED);

    await withoutRestartOf(cluster, ['b', 'c', 'w'], async () => {
      expectStatus(await cluster.run('playbooks/shrink.yml --limit a -e k3s_handoff=auto'), 0);
      expect(await cluster.kubectl(['logs', 'talker'])).toBe('hello');
      expect(await cluster.kubectl(['exec', 'talker', '--', 'echo', 'inside'])).toBe('inside');
    });
    expect((await cluster.get(DEPLOYED)).metadata.uid).toBe(deployed.metadata.uid);
    for (const name of ['b', 'c']) await cluster.sh(name, `ls ${cluster.dataDir}/server/manifests/deployed.json`);

    cluster.hosts.a.k3s_state = 'uninstalled';
    for (const name of ['b', 'c', 'w']) await cluster.sh(name, `timeout 150 systemctl restart ${cluster.program}`);
    await expectCluster(['b', 'c'], ['w']);
  });

  test('site.yml renews a certificate that is about to end, by restarting that server alone', async () => {
    const tls = `${cluster.dataDir}/server/tls`;
    const ends = `openssl x509 -checkend ${100 * 86_400} -in ${tls}/client-admin.crt`;
    await cluster.sh(
      'c',
      `cd ${tls} && openssl x509 -in client-admin.crt -CA client-ca.crt -CAkey client-ca.key -days 20 -out /tmp/short && cat /tmp/short >client-admin.crt`,
    );
    expect((await status()).findings).toMatchObject([{ kind: 'certificate', hosts: ['c'] }]);
    await withoutRestartOf(cluster, ['b', 'w'], () => rehearseAndRun(cluster, SITE));
    expect(await cluster.sh('c', ends)).toBe('Certificate will not expire');
  });

  test('a leaver is not wiped while a volume is still attached to it', async () => {
    const attachments = '/apis/storage.k8s.io/v1/volumeattachments';
    const spec = { attacher: 'csi.lab.test', nodeName: 'w', source: { persistentVolumeName: 'photos' } };
    await cluster.create(attachments, { metadata: { name: 'held' }, spec, status: { attached: true } });
    await cluster.kubectl([
      'patch',
      'volumeattachment',
      'held',
      '--subresource=status',
      '-p',
      '{"status":{"attached":true}}',
    ]);
    const stuck = await withoutRestartOf(cluster, ['w'], () =>
      cluster.run('playbooks/shrink.yml --limit w -e k3s_timeout=15'),
    );
    expect(expectStatus(stuck, 2).output).toMatch(/still attached.*photos/s);

    await cluster.kubectl(['delete', '--raw', `${attachments}/held`]);
    expect(stepsIn(expectStatus(await cluster.run('playbooks/shrink.yml --limit w'), 0)).w).toContain('drain w');
    await expectCluster(['b', 'c']);
  });
});
