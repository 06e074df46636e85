import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  watchIdentity,
  withoutLostWrites,
  withoutRestartOf,
} from './support/expectations.ts';

// The fault that Baton exists to end: the first server is wiped, comes back, and founds a second, empty cluster.
// One cluster lives through this file, so the tests run in order.

const ALL = ['tick', 'trick', 'track'];
const OTHERS = ['trick', 'track'];
const SITE = 'playbooks/site.yml';

let cluster;
let expectCluster;

beforeAll(async () => {
  cluster = await TestCluster.start(
    { tick: {}, trick: {}, track: {} },
    { ansible_user: 'ops', k3s_control_node: true },
  );
  cluster.vars.k3s_binary = cluster.k3s.binary;
  expectStatus(await cluster.run(SITE), 0);
  expectCluster = await watchIdentity(cluster, 'tick');
});
afterAll(() => cluster?.stop());

async function wipeTickAsPrimary() {
  expectStatus(await cluster.run('playbooks/handoff.yml -e k3s_handoff=tick'), 0);
  // Its loss then costs the others no election, which would only slow the tests down.
  await cluster.makeLeader('trick', ALL);
  await cluster.reimage('tick');
}

test('a wiped tick that is started by hand with cluster-init founds a second cluster', async () => {
  const { program, configDir, lab, k3s } = cluster;
  const token = await cluster.sh('tick', `cut -d: -f4 ${cluster.dataDir}/server/token`);
  await wipeTickAsPrimary();
  await lab.hosts.tick.put(k3s.binary, `/usr/local/bin/${program}`);
  await cluster.sh('tick', `mkdir -p ${configDir} && cat >${configDir}/config.yaml`, {
    stdin: `cluster-init: true\ntoken: "${token}"\n`,
  });
  await cluster.sh('tick', `cat >/etc/systemd/system/${program}.service && systemctl start ${program}`, {
    stdin: `[Service]\nType=notify\nKillMode=process\nDelegate=yes\nTimeoutStartSec=180
      ExecStart=/usr/local/bin/${program} server --config ${configDir}/config.yaml\n`,
  });
  await eventually("tick's own Node", () => cluster.sh('tick', `${program} kubectl get node tick`));

  expect(await cluster.members('tick')).toEqual(['tick']);
  expect(await cluster.caOf('tick')).not.toBe(await cluster.caOf('trick'));
  expect(await cluster.sh('tick', `${program} kubectl -n kube-system get configmap -o name`)).not.toContain('canary');
});

test('Baton stops at two clusters, and the command that it names makes the same host join', async () => {
  const refusal = await expectRefusal(cluster, SITE, /more than one cluster/);
  await withoutRestartOf(cluster, OTHERS, async () => expectStatus(await cluster.follow(refusal), 0));
  await expectCluster(ALL);
  expectNoChange(await cluster.run(SITE));
});

test('a wiped tick joins under --limit tick', async () => {
  await wipeTickAsPrimary();
  await withoutRestartOf(cluster, OTHERS, () => rehearseAndRun(cluster, `${SITE} --limit tick`));
  await expectCluster(ALL);
});

test('a wiped tick founds nothing while the others cannot be reached', async () => {
  await wipeTickAsPrimary();
  for (const name of OTHERS) await cluster.sh(name, 'iptables -w -I INPUT -p tcp --dport 22 -j DROP');
  try {
    for (const limit of ['', '--limit tick']) {
      await expectRefusal(
        cluster,
        `${SITE} -T 2 ${limit}`,
        /one may exist on hosts that could not be read.*trick.*track/s,
      );
    }
  } finally {
    for (const name of OTHERS) await cluster.sh(name, 'iptables -w -D INPUT -p tcp --dport 22 -j DROP');
  }
});

test('a wiped tick joins when the others are stopped, which a run limited to tick may not start', async () => {
  await Promise.all(OTHERS.map((name) => cluster.sh(name, `systemctl stop ${cluster.program}`)));
  await expectRefusal(cluster, `${SITE} --limit tick`, /stopped servers are outside --limit: trick, track/);
  await rehearseAndRun(cluster, SITE);
  await expectCluster(ALL);
});

test.runIf(FULL)(
  'all three servers are replaced one after another while a client writes, and no accepted write is lost',
  async () => {
    await expectRefusal(cluster, 'playbooks/replace.yml --limit track', /discards the cluster data on track/);
    await withoutLostWrites(cluster, ALL, async () => {
      const line = 'playbooks/replace.yml -e k3s_confirm=destroy -e k3s_handoff=auto --limit';
      for (const name of ALL) expectStatus(await cluster.run(`${line} ${name}`), 0);
    });
    await expectCluster(ALL);
  },
);
