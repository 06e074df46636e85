import { afterEach, expect, test } from 'vitest';
import { FULL, TestCluster } from './support/cluster.ts';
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

test.each(['official', ...(FULL ? ['xanmanning', 'k3sup', 'k3s-ansible'] : [])])(
  'a cluster of the %s layout has its first node handed off, removed and added again, and is then taken over',
  async (layout) => {
    const hosts = { first: { k3s_control_node: true }, second: { k3s_control_node: true }, w: {} };
    cluster = await TestCluster.start(hosts, undefined, {}, 'stand-in');
    await installAs(layout, cluster, { servers: ['first', 'second'], agents: ['w'] });
    expectStatus(await cluster.run('playbooks/kubeconfig.yml'), 0);
    const expectCluster = await watchIdentity(cluster, 'first');
    expect((await cluster.type(['status', '-i', 'inventory.yml'])).stdout).toMatch(/first .*primary/);

    await withoutRestartOf(cluster, ['second', 'w'], async () => {
      const refusal = await expectRefusal(cluster, 'playbooks/shrink.yml --limit first', /first is the primary/);
      expectStatus(await cluster.follow(refusal), 0);
      await rehearseAndRun(cluster, 'playbooks/shrink.yml --limit first');
      await expectNothingRunning(cluster, 'first');
      const mentions = `grep -rlF ${cluster.lab.hosts.first.address}: /etc/systemd/system /etc/rancher; true`;
      expect(await Promise.all(['second', 'w'].map((name) => cluster.sh(name, mentions)))).toEqual(['', '']);
      await rehearseAndRun(cluster, 'playbooks/extend.yml --limit first');
    });
    await expectCluster(['first', 'second'], ['w']);

    const takeOver = await withoutRestartOf(cluster, ['first'], () => rehearseAndRun(cluster, SITE));
    for (const name of ['second', 'w']) {
      expect(stepsIn(takeOver)[name].filter((step) => step.startsWith('restart'))).toHaveLength(1);
      expect(await cluster.sh(name, `cat ${cluster.configDir}/config.yaml`)).toContain(`origin=${layout}`);
      const pid = "$(systemctl show --value -p MainPID k3s k3s-agent | grep -m1 '^[1-9]')";
      expect(await cluster.sh(name, `tr '\\0' '\\n' </proc/${pid}/environ`)).toContain('NO_PROXY=adopted.test');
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
