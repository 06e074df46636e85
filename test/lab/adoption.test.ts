import { afterEach, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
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
import { installAs } from './support/layouts/index.ts';

const SITE = 'playbooks/site.yml';

let cluster;
afterEach(() => cluster?.stop());

/** The install script, run again without its variables, leaves a server's unit beside the agent's. */
async function expectStrayUnitReported() {
  const unit = '[Service]\nExecStart=/usr/local/bin/k3s server\n[Install]\nWantedBy=multi-user.target\n';
  await cluster.sh('w', 'cat >/etc/systemd/system/k3s.service && systemctl --quiet enable k3s', { stdin: unit });
  const { findings } = JSON.parse((await cluster.type(['status', '-i', 'inventory.yml', '--json'])).stdout);
  const stray = findings.find(({ kind }) => kind === 'stray-unit');
  expect(stray).toMatchObject({ runOn: 'w', command: expect.stringContaining('k3s.service') });
  await expectRefusal(cluster, SITE, /w has a unit that Baton cannot adopt: k3s\.service/);
  await cluster.sh('w', stray.command);
}

test.each([
  'official',
  ...(FULL ? ['xanmanning', 'k3sup', 'k3s-ansible', 'early k3s-ansible', 'official OpenRC', 'xanmanning OpenRC'] : []),
])(
  'a cluster of the %s layout has its first node handed off, removed and added again, and is then taken over',
  async (layout) => {
    const hosts = { first: { k3s_control_node: true }, second: { k3s_control_node: true }, w: {} };
    cluster = await TestCluster.start(
      hosts,
      undefined,
      {},
      'stand-in',
      layout.endsWith('OpenRC') ? 'openrc' : 'systemd',
    );
    const [tool] = layout.replace('early ', '').split(' ');
    await installAs(layout, cluster, { servers: ['first', 'second'], agents: ['w'] });
    expectStatus(await cluster.run('playbooks/kubeconfig.yml'), 0);
    const expectCluster = await watchIdentity(cluster, 'first');
    expect((await cluster.type(['status', '-i', 'inventory.yml'])).stdout).toMatch(/first .*primary/);
    if (layout === 'official') await expectStrayUnitReported();

    await withoutRestartOf(cluster, ['second', 'w'], async () => {
      const refusal = await expectRefusal(cluster, 'playbooks/shrink.yml --limit first', /first is the primary/);
      expectStatus(await cluster.follow(refusal), 0);
      await rehearseAndRun(cluster, 'playbooks/shrink.yml --limit first');
      await expectNothingRunning(cluster, 'first');
      const mentions = `grep -rlF ${cluster.lab.hosts.first.address}: /etc/systemd/system /etc/init.d /etc/rancher 2>/dev/null; true`;
      expect(await Promise.all(['second', 'w'].map((name) => cluster.sh(name, mentions)))).toEqual(['', '']);
      await rehearseAndRun(cluster, 'playbooks/extend.yml --limit first');
    });
    await expectCluster(['first', 'second'], ['w']);

    // What has been made of the other tool's unit still starts, and cannot start a server that was removed.
    const restart = cluster.init === 'openrc' ? 'rc-service k3s restart' : 'systemctl restart --no-block k3s';
    const tombstone = `${cluster.dataDir}/server/db/etcd/tombstone`;
    if (FULL) {
      await cluster.sh(
        'second',
        `touch ${tombstone}; ${restart}; sleep 7; test -z "$(pidof k3s-server)" && rm ${tombstone}`,
      );
      await eventually('second to be back', () => cluster.sh('second', 'k3s kubectl get --raw /readyz'));
    }

    const takeOver = await withoutRestartOf(cluster, ['first'], () => rehearseAndRun(cluster, SITE));
    for (const name of ['second', 'w']) {
      expect(stepsIn(takeOver)[name].filter((step) => step.startsWith('restart'))).toHaveLength(1);
      expect(await cluster.sh(name, `cat ${cluster.configDir}/config.yaml`)).toContain(`origin=${tool}`);
      const environment = await cluster.sh(name, `tr '\\0' '\\n' </proc/${cluster.mainPid}/environ`);
      // On OpenRC, that role sets no environment.
      expect(environment.includes('NO_PROXY=adopted.test')).toBe(layout !== 'xanmanning OpenRC');
    }
    for (const name of ['first', 'second']) {
      expect(await cluster.sh(name, `cat ${cluster.configDir}/config.yaml`)).toMatch(
        /cluster-domain: adopted\.test.*traefik/s,
      );
    }
    await expectCluster(['first', 'second'], ['w']);
    expectNoChange(await cluster.run(SITE));
    expectStatus(await cluster.type(['status', '-i', 'inventory.yml']), 0);
  },
);

test.runIf(FULL)(
  'a SQLite server and an agent whose address is only in its unit are taken over as they are',
  async () => {
    cluster = await TestCluster.start({ first: { k3s_control_node: true }, w: {} }, undefined, {}, 'stand-in');
    await installAs('k3s-ansible', cluster, { servers: ['first'], agents: ['w'] });
    const ca = await cluster.caOf('first');

    const takeOver = await rehearseAndRun(cluster, SITE);
    for (const name of ['first', 'w']) {
      expect(stepsIn(takeOver)[name].filter((step) => step.startsWith('restart'))).toHaveLength(1);
      expect(await cluster.caOf(name)).toBe(ca);
    }
    expect((await cluster.joinKeys('w')).server).toBe(cluster.urlOf('first'));
    expect(await cluster.sh('first', `ls ${cluster.dataDir}/server/db`)).not.toMatch(/^etcd$/m);
    expectStatus(await cluster.type(['status', '-i', 'inventory.yml']), 0);
  },
);
