import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { baton } from '../../lab/support/baton.ts';
import { eventually, TestCluster } from '../../lab/support/cluster.ts';
import { expectNoChange, expectStatus, watchIdentity } from '../../lab/support/expectations.ts';
import { ROLES } from './folder.ts';

const SERVERS = ['tick', 'trick', 'track'];
const AGENTS = ['scrooge'];
/** The role looks for controllers only where cgroup v2 lists them. On v1 that folder is the host's own tmpfs. */
const LIST_CONTROLLERS = `cd /sys/fs/cgroup
  [ -e cgroup.controllers ] || { mount -o remount,rw "$PWD" && echo * >cgroup.controllers; }`;
const echo = process.env.BATON_LAB_ECHO === '1';

async function startCluster() {
  const roles = [...SERVERS, ...AGENTS].map((name) => [name, { k3s_control_node: SERVERS.includes(name) }]);
  const cluster = await TestCluster.start(Object.fromEntries(roles));
  onTestFinished(() => cluster.stop());
  return cluster;
}

/** Checks the cluster that another tool's files have built, and that Baton's own playbook then takes it over. */
async function expectBuiltAndAdopted(cluster: TestCluster) {
  const kubectl = (args: string) => cluster.sh('tick', `k3s kubectl ${args}`);
  const ready = async () => (await kubectl('get nodes --no-headers')).match(/ Ready /g)?.length === 4;
  await eventually('four Ready Nodes', ready);
  expect(await cluster.members('tick')).toEqual(SERVERS.toSorted());

  const kubeconfig = await cluster.sh('tick', 'cat /etc/rancher/k3s/k3s.yaml');
  await mkdir(join(cluster.kubeconfig, '..'), { recursive: true });
  await writeFile(cluster.kubeconfig, kubeconfig.replace('https://127.0.0.1:6443', cluster.urlOf('tick')));
  Object.assign(cluster.vars, { k3s_kubeconfig: join(cluster.lab.dir, 'adopted.kubeconfig') });
  const expectSameCluster = await watchIdentity(cluster, 'tick');
  const status = () => cluster.type(['status', '-i', 'inventory.yml']);
  // Both leave a first server that would found a second cluster if it lost its data.
  expect(expectStatus(await status(), 2).stdout).toMatch(/tick has no join address.*unhealthy: 1 problem/s);
  expectStatus(await cluster.run('playbooks/site.yml'), 0);
  await expectSameCluster(SERVERS, AGENTS);
  expectNoChange(await cluster.run('playbooks/site.yml'));
  expectStatus(await status(), 0);
}

describe.skipIf(!ROLES)('three servers and an agent', () => {
  test('are built by the xanmanning.k3s role, and then adopted', async () => {
    const cluster = await startCluster();
    for (const host of Object.values(cluster.lab.hosts)) await host.sh(LIST_CONTROLLERS);
    Object.assign(cluster.vars, { k3s_become: true, k3s_etcd_datastore: true });
    // Otherwise the hosts join by name, and the lab has no DNS.
    const vars = { k3s_control_node_address: cluster.lab.hosts.tick.address };
    const play = { hosts: 'k3s_cluster', vars, roles: [{ role: join(ROLES, 'xanmanning.k3s') }] };
    await writeFile(join(cluster.lab.dir, 'original.yml'), stringify([play]));
    expectStatus(await cluster.run('original.yml'), 0);
    await expectBuiltAndAdopted(cluster);
  });

  test("are built by k3s-ansible's site.yml, and then adopted", async () => {
    const cluster = await startCluster();
    const { lab, k3s } = cluster;
    const [project, airgap] = [join(lab.dir, 'k3s-ansible'), join(lab.dir, 'airgap')];
    await cp(join(ROLES, 'k3s-ansible'), project, { recursive: true });
    await cp(join(ROLES, 'k3s-install.sh'), join(airgap, 'k3s-install.sh'));
    await cp(k3s.binary, join(airgap, 'k3s'));
    const group = (names) => ({ hosts: Object.fromEntries(names.map((name) => [name, lab.hostVars(name)])) });
    const vars = {
      ansible_user: 'ops',
      k3s_version: k3s.version,
      token: 'a-token-for-the-lab',
      api_endpoint: "{{ hostvars[groups['server'][0]].ansible_host }}",
      airgap_dir: airgap,
    };
    const children = { server: group(SERVERS), agent: group(AGENTS) };
    await writeFile(join(project, 'inventory.yml'), stringify({ k3s_cluster: { children, vars } }));
    // With kubectl on the controller, the playbook merges the cluster into ~/.kube/config.
    const env = { PATH: `${process.env.BATON_LAB_KUBERNETES}:${process.env.PATH}` };
    // The playbook joins its servers all at once, and the stand-in panics at a learner that has no name yet.
    expectStatus(await baton(lab, ['run', 'playbooks/site.yml', '--forks', '1'], { cwd: project, env, echo }), 0);
    expect(await readFile(join(lab.home, '.kube/config'), 'utf8')).toContain(cluster.urlOf('tick'));
    await expectBuiltAndAdopted(cluster);
  });
});
