import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, TestCluster } from './support/cluster.ts';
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

// Downloads, SQLite, agents, pods and their data. The hosts live through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const TOKEN = 'marked-token-7f3a9c';
const PODS = '/api/v1/namespaces/default/pods';

let cluster;

beforeAll(async () => {
  const hosts = {
    solo: { k3s_control_node: true },
    w1: {},
    spare: { k3s_control_node: true, k3s_state: 'uninstalled' },
  };
  cluster = await TestCluster.start(hosts, { ansible_user: 'guarded', k3s_control_token: TOKEN });
  cluster.vars.ansible_become_password = cluster.lab.sudoPassword;
});
afterAll(() => cluster?.stop());

async function runPodOn(nodeName) {
  const container = { name: 'main', image: 'lab.test/busybox:1', imagePullPolicy: 'Never' };
  const spec = { nodeName, containers: [container], terminationGracePeriodSeconds: 1 };
  await eventually('the pod to be accepted', () =>
    cluster.create(PODS, { metadata: { name: `on-${nodeName}` }, spec }),
  );
  await eventually(
    'the pod to run',
    async () => (await cluster.get(`${PODS}/on-${nodeName}`)).status.phase === 'Running',
  );
}

test('a download with the wrong checksum is not installed or started', async () => {
  const result = expectStatus(await cluster.run(`${SITE} -e k3s_release_version=v1.0.0+k3s1`), 2);
  expect(result.output).toMatch(/checksum|SHA-256/i);
  expect(await cluster.sh('solo', `find /usr/local/bin -type f; systemctl is-active ${cluster.program}; true`)).toBe(
    'inactive',
  );
});

test("one server and an agent get the channel's release, and no secret is shown", async () => {
  const install = await rehearseAndRun(cluster, `${SITE} -vvv --diff`);
  expect(install.output).not.toContain(TOKEN);
  expect(install.output).not.toContain(cluster.lab.sudoPassword);
  expect(await cluster.nodes()).toEqual(['solo', 'w1']);
  expect(await cluster.sh('solo', `ls ${cluster.dataDir}/server/db`)).toContain('state.db');
  expect(await cluster.sh('solo', `grep -rl ${TOKEN} /etc | xargs stat -c %a`)).toBe('600');
  expect(await cluster.sh('w1', `cat ${cluster.configDir}/cluster-token`)).toMatch(/^K10\w{64}::node:\w{64}$/);
});

test('an unpinned version never looks at the channel again, and a pinned one skips no minor', async () => {
  const asked = cluster.releases.requests.length;
  expectNoChange(await cluster.run(SITE));
  expect(cluster.releases.requests).toHaveLength(asked);
  await expectRefusal(cluster, `${SITE} -e k3s_release_version=v1.99.0+k3s1`, /more than one minor version ahead/);
});

test('SQLite takes no second server unasked', async () => {
  await expectRefusal(cluster, `${SITE} --limit spare -e k3s_state=installed`, /SQLite/);
});

test('a key that the agent rejects fails with its log line, and mending it restarts that agent alone', async () => {
  const original = cluster.vars.k3s_agent;
  await withoutRestartOf(cluster, ['solo'], async () => {
    cluster.hosts.w1.k3s_agent = { ...original, 'no-such-flag': 1 };
    expect(expectStatus(await cluster.run(`${SITE} -e k3s_extra_keys=no-such-flag`), 2).output).toMatch(
      /k3s_agent is wrong.*no-such-flag.*it is ready again/s,
    );
    // Needs facts, which the shipped playbooks do not gather.
    cluster.hosts.w1.k3s_agent = { ...original, 'node-ip': '{{ ansible_default_ipv4.address }}' };
    await rehearseAndRun(cluster, SITE);
  });
  expect(await cluster.sh('w1', `cat ${cluster.configDir}/config.yaml`)).toContain(cluster.lab.hosts.w1.address);
});

test('an agent is drained and wiped, and neither its volumes nor a mounted disk lose a byte', async () => {
  const { dataDir } = cluster;
  await runPodOn('w1');
  await cluster.sh(
    'w1',
    `mkdir -p ${dataDir}/storage/pvc "${dataDir}/agent/my disk" /var/lib/disk
    echo volume >${dataDir}/storage/pvc/file && echo disk >/var/lib/disk/file
    mount --bind /var/lib/disk "${dataDir}/agent/my disk"`,
  );
  const removal = await withoutRestartOf(cluster, ['solo'], () =>
    rehearseAndRun(cluster, 'playbooks/uninstall.yml --limit w1'),
  );

  expect(stepsIn(removal).w1.slice(0, 2)).toEqual(['cordon w1', 'drain w1']);
  expect(await cluster.nodes()).toEqual(['solo']);
  expect(await cluster.sh('w1', `cat ${dataDir}/storage/pvc/file "${dataDir}/agent/my disk/file"`)).toBe(
    'volume\ndisk',
  );
  await cluster.sh('w1', `umount "${dataDir}/agent/my disk"`);
  await expectNothingRunning(cluster, 'w1');
});

test('uninstalling a server with a running pod needs confirmation, and k3s_purge then leaves nothing', async () => {
  await runPodOn('solo');
  await cluster.sh('solo', `mkdir -p ${cluster.dataDir}/storage/pvc && touch ${cluster.dataDir}/storage/pvc/file`);
  await expectRefusal(cluster, 'playbooks/uninstall.yml', /k3s_confirm=destroy/);
  await rehearseAndRun(cluster, 'playbooks/uninstall.yml -e k3s_confirm=destroy -e k3s_purge=true');
  await expectNothingRunning(cluster, 'solo');
  expect((await cluster.lab.hosts.solo.exec(`ls ${cluster.dataDir}`)).stderr).toContain('No such file');
});

test('one etcd server gives way to another in one run after it has joined, and the agent follows without a restart', async () => {
  await cluster.reimage('solo');
  cluster.vars.k3s_etcd_datastore = true;
  expectStatus(await cluster.run('playbooks/install.yml'), 0);
  const expectCluster = await watchIdentity(cluster, 'solo');
  await expectCluster(['solo'], ['w1']);

  cluster.hosts.solo.k3s_state = 'uninstalled';
  cluster.hosts.spare.k3s_state = 'installed';
  await withoutRestartOf(cluster, ['w1'], async () => {
    const refusal = await expectRefusal(cluster, `${SITE} -e k3s_handoff=auto`, /no other healthy server stays/);
    expectStatus(await cluster.follow(refusal), 0);
    await rehearseAndRun(cluster, `${SITE} -e k3s_handoff=auto`);
  });
  await expectCluster(['spare'], ['w1']);

  await cluster.reimage('w1');
  await rehearseAndRun(cluster, 'playbooks/extend.yml --limit w1');
  await expectCluster(['spare'], ['w1']);
});
