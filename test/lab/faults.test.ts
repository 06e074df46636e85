import { afterAll, beforeAll, expect, test } from 'vitest';
import { FULL, TestCluster } from './support/cluster.ts';
import {
  expectNothingRunning,
  expectRefusal,
  expectStatus,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';

// Failures that operators have reported with other tools. Each has to end in time and name its cause.
// The hosts live through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const JOIN_B = `${SITE} --limit b`;
const IMPATIENT = '-e k3s_timeout=20';

let cluster;
let expectCluster;

beforeAll(async () => {
  const hosts = { a: { k3s_control_node: true }, b: { k3s_control_node: true }, w: {} };
  cluster = await TestCluster.start(hosts);
  expectStatus(await cluster.run(`${SITE} --limit a`), 0);
  expectCluster = await watchIdentity(cluster, 'a');
});
afterAll(() => cluster?.stop());

async function withRule(name, rule, work) {
  await cluster.sh(name, `iptables -w -I ${rule}`);
  try {
    return await work();
  } finally {
    await cluster.sh(name, `iptables -w -D ${rule}`);
  }
}

test('an empty token is never used to join', async () => {
  const token = `${cluster.dataDir}/server/token`;
  await cluster.sh('a', `mv ${token} /var/tmp/token && touch ${token}`);
  await expectRefusal(cluster, JOIN_B, /No server has the cluster's token/);
  await cluster.sh('a', `mv /var/tmp/token ${token}`);
});

test('a second server that cannot get its etcd going fails in time, says why, and leaves no learner', async () => {
  await withRule('b', 'INPUT -p tcp --dport 2380 -j DROP', () =>
    expectRefusal(cluster, JOIN_B, /a cannot reach b .* port 2380/),
  );
  await withRule('a', 'INPUT -p tcp --dport 2380 -j REJECT', () =>
    expectRefusal(cluster, JOIN_B, /b cannot reach a .* port 2380/),
  );
  // The port closes once preflight has passed.
  const rules = ['INPUT', 'OUTPUT'].map((chain) => `${chain} -p tcp --dport 2380 -j DROP`);
  const setRules = (how) => cluster.sh('b', rules.map((rule) => `iptables -w ${how} ${rule}`).join(' && '));
  let closing;
  const watch = (output) => {
    if (output.includes('After:')) closing ??= setRules('-I');
  };
  const failed = await cluster.run(`${JOIN_B} -e k3s_timeout=30`, { watch });
  await closing;
  await setRules('-D');

  expect(expectStatus(failed, 2).output).toMatch(/2380.*b has been stopped and its etcd learner removed/s);
  expect(await cluster.members('a')).toEqual(['a']);
  await withoutRestartOf(cluster, ['a'], async () => expectStatus(await cluster.run(JOIN_B), 0));
  await expectCluster(['a', 'b']);
});

test.runIf(FULL)('a node that stays unusable because the cloud controller is disabled is named as such', async () => {
  const original = cluster.vars.k3s_agent;
  const lonely = await TestCluster.start({ solo: { k3s_control_node: true } });
  try {
    lonely.vars.k3s_server = { 'disable-cloud-controller': true };
    lonely.vars.k3s_agent = { ...original, 'kubelet-arg': ['cloud-provider=external'] };
    const { output } = expectStatus(await lonely.run(`${SITE} -e k3s_timeout=40`), 2);
    expect(output).toMatch(/Gave up after 40 s.*the cloud controller is disabled/s);
  } finally {
    await lonely.stop();
  }
});

test('a drain that a disruption budget blocks names the budget, and nothing is wiped', async () => {
  expectStatus(await cluster.run(`${SITE} --limit w`), 0);
  const labels = { app: 'guarded' };
  const container = { name: 'main', image: 'lab.test/busybox:1', imagePullPolicy: 'Never' };
  const spec = { nodeName: 'w', containers: [container], terminationGracePeriodSeconds: 1 };
  await cluster.create('/api/v1/namespaces/default/pods', { metadata: { name: 'precious', labels }, spec });
  const budget = { metadata: { name: 'keep-one' }, spec: { minAvailable: 1, selector: { matchLabels: labels } } };
  await cluster.create('/apis/policy/v1/namespaces/default/poddisruptionbudgets', budget);
  await cluster.kubectl(['wait', '--for=condition=Ready', 'pod/precious', '--timeout=60s']);

  const { output } = await withoutRestartOf(cluster, ['w'], async () =>
    expectStatus(await cluster.run('playbooks/shrink.yml --limit w -e k3s_timeout=5'), 2),
  );
  expect(output).toMatch(/precious.*disruption budget.*default\/keep-one/s);
  await cluster.kubectl(['delete', '--raw', '/apis/policy/v1/namespaces/default/poddisruptionbudgets/keep-one']);
});

test('the plan lists the volumes of a leaver, and a wipe that an unmount holds up ends and is finished later', async () => {
  const terms = [{ matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['w'] }] }];
  await cluster.create('/api/v1/persistentvolumes', {
    metadata: { name: 'photos' },
    spec: {
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      hostPath: { path: `${cluster.dataDir}/storage/photos` },
      nodeAffinity: { required: { nodeSelectorTerms: terms } },
    },
  });
  // This stands in for an NFS volume whose server is gone.
  const stuck = '/var/lib/kubelet/plugins/nfs';
  await cluster.sh(
    'w',
    `mkdir -p ${stuck} /var/lib/share && echo data >/var/lib/share/file && mount --bind /var/lib/share ${stuck}`,
  );
  await cluster.sh('w', 'cat >/usr/local/sbin/umount && chmod +x /usr/local/sbin/umount', {
    stdin: `#!/bin/sh\ncase "$*" in *${stuck}) exec sleep 600 ;; esac\nexec /usr/bin/umount "$@"\n`,
  });

  const { output } = expectStatus(await cluster.run('playbooks/shrink.yml --limit w'), 2);
  expect(output).toMatch(/volumes +photos on w \(left on its disk\)/);
  expect(output).toContain(`Could not unmount ${stuck}, so nothing was deleted`);
  await cluster.sh('w', 'rm /usr/local/sbin/umount');
  expectStatus(await cluster.run('playbooks/shrink.yml --limit w'), 0);
  expect(await cluster.sh('w', 'cat /var/lib/share/file')).toBe('data');
  await expectNothingRunning(cluster, 'w');
  cluster.hosts.w.k3s_state = 'uninstalled';
});

test('an etcd removal that gets no answer ends in time, says where it stuck, and wipes nothing', async () => {
  await cluster.makeLeader('a', ['a', 'b']);
  const rule = `OUTPUT -p tcp -d ${cluster.lab.hosts.a.address} --dport 2379 -j DROP`;
  const { output } = expectStatus(
    await withRule('b', rule, () => cluster.run(`playbooks/shrink.yml --limit b ${IMPATIENT}`)),
    2,
  );
  expect(output).toMatch(
    /etcd at \S+:2379 did not answer Cluster\/MemberRemove.*Connection timed out.*Nothing was wiped/s,
  );
  expectStatus(await cluster.run(SITE), 0);
  await expectCluster(['a', 'b']);
});
