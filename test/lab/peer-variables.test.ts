import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildStandIn } from '../stand-in/build.ts';
import { FULL, TestCluster } from './support/cluster.ts';
import { expectNoChange, expectNothingRunning, expectRefusal, expectStatus } from './support/expectations.ts';

// The less usual variables of xanmanning.k3s and k3s-ansible. The hosts live through this file, so the tests run in order.

const SITE = 'playbooks/site.yml';
const COMMIT = '48ed47c4'.repeat(5);
const CONFIG = '/opt/k3s/etc/k3s_config.yaml';
const HOSTS = ['one', 'two'];

describe.runIf(FULL)('two hosts that each stand alone', () => {
  let cluster;

  beforeAll(async () => {
    const build = await buildStandIn(`v1.34.3+k3s-${COMMIT.slice(0, 8)}`);
    const vars = {
      ansible_user: 'ops',
      k3s_build_cluster: false,
      k3s_config_file: CONFIG,
      systemd_dir: '/lib/systemd/system',
      k3s_server: { 'node-label': ['from=config'] },
      user_kubectl: true,
    };
    cluster = await TestCluster.start(
      { one: {}, two: { k3s_release_version: COMMIT } },
      vars,
      { [COMMIT]: build },
      'stand-in',
    );
    cluster.vars.k3s_commit_url = cluster.releases.apiUrl;
    await cluster.sh('two', 'install -d -o ops ~ops/.kube && echo mine >~ops/.kube/config');
  });
  afterAll(() => cluster?.stop());

  test('each becomes a cluster with a kubeconfig of its own, from the paths and the build that were asked for', async () => {
    const before = await cluster.fingerprint();
    expectStatus(await cluster.run(`${SITE} --check`), 0);
    expect(await cluster.fingerprint()).toEqual(before);
    const { output } = expectStatus(await cluster.run(`${SITE} -vvv --diff`), 0);
    expect(output).not.toContain(
      await cluster.sh('one', "awk '/client-key-data/ { print $2 }' /etc/rancher/k3s/k3s.yaml"),
    );
    expectNoChange(await cluster.run(SITE));

    for (const name of HOSTS) {
      cluster.kubeconfig = `${cluster.lab.dir}/.baton/inventory-${name}.kubeconfig`;
      expect((await cluster.get('/api/v1/nodes')).items).toMatchObject([
        { metadata: { name, labels: { from: 'config' } } },
      ]);
    }
    expect(
      await cluster.sh('one', 'ls /opt/k3s/etc /etc/rancher/k3s /usr/lib/systemd/system/k3s.service | xargs'),
    ).toBe(
      '/usr/lib/systemd/system/k3s.service /etc/rancher/k3s: agent-token k3s.yaml /opt/k3s/etc: cluster-token k3s_config.yaml k3s_config.yaml.d',
    );
    expect(await cluster.sh('two', 'k3s --version')).toContain(COMMIT.slice(0, 8));
  });

  test('the login user can run kubectl, and a kubeconfig of their own is kept', async () => {
    expect(await cluster.sh('one', `su ops -c 'bash -ic "k3s kubectl get nodes -o name"' 2>/dev/null`)).toBe(
      'node/one',
    );
    expect(await cluster.sh('one', 'stat -c "%U %a" ~ops/.kube/config')).toBe('ops 600');
    expect(await cluster.sh('two', 'cat ~ops/.kube/config')).toBe('mine');
  });

  test('a run that does not know the config file is refused, and other playbooks take one host at a time', async () => {
    await expectRefusal(cluster, `${SITE} -e k3s_config_file=/etc/other.yaml`, /cannot adopt.*k3s_config_file/s);
    expect(expectStatus(await cluster.run('playbooks/backup.yml'), 1).stderr).toContain('--limit one');
    expectStatus(await cluster.run('playbooks/backup.yml --limit two'), 0);
    expectStatus(await cluster.type(['status', '-i', 'inventory.yml', '--limit', 'two']), 0);
  });

  test("uninstalling takes the moved files and the user's copy along", async () => {
    expectStatus(await cluster.run(`${SITE} -e k3s_state=uninstalled -e k3s_confirm=destroy`), 0);
    for (const name of HOSTS) await expectNothingRunning(cluster, name);
    expect(await cluster.sh('one', 'find /opt/k3s ~ops/.kube/config -type f 2>/dev/null; true')).toBe('');
    expect(await cluster.sh('two', 'cat ~ops/.kube/config')).toBe('mine');
  });
});
