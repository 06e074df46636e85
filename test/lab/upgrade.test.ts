import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectRefusal,
  expectStatus,
  rehearseAndRun,
  rehearseAndRunOnce,
  stepsIn,
  watchIdentity,
  withoutLostWrites,
  withoutRestartOf,
} from './support/expectations.ts';
import { standInOfMinor } from './support/k3s.ts';

// Three servers and an agent, on the stand-in with real Kubernetes of three minors. The tests run in order.

const SERVERS = ['a', 'b', 'c'];
const SITE = 'playbooks/site.yml';

let cluster;
let expectCluster;
let versions;

beforeAll(async () => {
  const releases = await Promise.all([32, 33, 34].map(standInOfMinor));
  versions = Object.fromEntries(releases.map(({ version }) => [version.split('.')[1], version]));
  const server = { k3s_control_node: true };
  cluster = await TestCluster.start(
    { a: server, b: { ...server }, c: { ...server }, w: {}, spare: {} },
    { ansible_user: 'ops', k3s_release_version: versions[32] },
    Object.fromEntries(releases.map(({ version, binary }) => [version, binary])),
    'stand-in',
  );
  delete cluster.hosts.spare;
  expectStatus(await cluster.run(SITE), 0);
  expectCluster = await watchIdentity(cluster, 'a');
});
afterAll(() => cluster?.stop());

const kubelets = async () =>
  (await cluster.get('/api/v1/nodes')).items.map(({ status }) => status.nodeInfo.kubeletVersion);
const restartsIn = ({ stdout }) =>
  Array.from(stdout.matchAll(/^changed: \[(\w+)\]\n(?: {4}- .*\n)*? {4}- restart /gm), ([, host]) => host);

async function expectOneUnitEach() {
  for (const name of [...SERVERS, 'w']) {
    expect(await cluster.sh(name, "systemctl list-unit-files --no-legend --state=enabled 'k3s*' | wc -l")).toBe('1');
    expect(await cluster.sh(name, `cat /proc/${cluster.mainPid}/comm`)).toBe(name === 'w' ? 'k3s-agent' : 'k3s-server');
  }
}

test('a skipped minor, and an agent ahead of the servers, are refused', async () => {
  await expectRefusal(cluster, `${SITE} -e k3s_release_version=${versions[34]}`, /more than one minor.*v1\.33 first/s);
  await expectRefusal(cluster, `${SITE} -e k3s_release_version=${versions[33]} --limit w`, /agent w would get/);
});

test('the cluster goes up one minor while a client writes: the leader last of the servers, and nothing is lost', async () => {
  await cluster.makeLeader('a', SERVERS);
  cluster.vars.k3s_release_version = versions[33];
  cluster.hosts.w.k3s_drain = true;
  await withoutLostWrites(cluster, SERVERS, async () => {
    const upgrade = await rehearseAndRun(cluster, SITE);
    expect(restartsIn(upgrade)).toEqual(['b', 'c', 'a', 'w']);
    expect(stepsIn(upgrade).a.join('\n')).toMatch(/snapshot.*move etcd leadership.*restart/s);
    expect(stepsIn(upgrade).w.join('\n')).toMatch(/download.*drain w.*restart.*uncordon/s);
  });
  expect(await kubelets()).toEqual(Array(4).fill(versions[33].split('+')[0]));
  await expectCluster(SERVERS, ['w']);
  await expectOneUnitEach();
});

test('a downgrade is refused, and so is the step to etcd 3.6 from this etcd, by an upgrade or by a new server', async () => {
  await expectRefusal(cluster, `${SITE} -e k3s_release_version=${versions[32]}`, /cannot be downgraded/);
  await expectRefusal(
    cluster,
    `${SITE} -e k3s_release_version=${versions[34]}`,
    /etcd 3\.6.*a has 3\.5\.16.*v1\.33\.7\+k3s3/s,
  );
  cluster.hosts.spare = { k3s_control_node: true, k3s_release_version: versions[34] };
  await expectRefusal(cluster, 'playbooks/extend.yml --limit spare', /etcd 3\.6.*v1\.33\.7\+k3s3/s);
  delete cluster.hosts.spare;
});

test('a bad setting stops at the first server, which gets its config back, and the others are untouched', async () => {
  await cluster.makeLeader('c', SERVERS);
  const config = () => cluster.sh('a', `cat ${cluster.configDir}/config.yaml`);
  const before = await config();
  const bad = JSON.stringify({ k3s_server: { 'kube-apiserver-arg': ['no-such-flag=1'] } });
  const failed = await withoutRestartOf(cluster, ['b', 'c', 'w'], () => cluster.run(`${SITE} -e '${bad}'`));
  expect(expectStatus(failed, 2).output).toMatch(/no-such-flag.*earlier config is back, and it is ready again/s);
  expect(await config()).toBe(before);
  expectNoChange(await cluster.run(SITE));
});

test('manifests are the same on all servers and need no restart, and one that is dropped goes', async () => {
  await mkdir(join(cluster.lab.dir, 'templates'));
  const manifest =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: deployed, namespace: kube-system }\ndata: { by: '{{ ansible_user }}' }\n";
  await writeFile(join(cluster.lab.dir, 'templates/deployed.yaml.j2'), manifest);
  const listing = () =>
    Promise.all(
      SERVERS.map((name) => cluster.sh(name, `cat ${cluster.dataDir}/server/manifests/*.yaml 2>/dev/null; true`)),
    );
  await withoutRestartOf(cluster, SERVERS, async () => {
    await rehearseAndRun(cluster, `${SITE} -e k3s_server_manifests_templates=templates/deployed.yaml.j2`);
    expect(await listing()).toEqual(Array(3).fill(manifest.replace('{{ ansible_user }}', 'ops').trim()));
    await eventually('the manifest to be applied', () =>
      cluster.get('/api/v1/namespaces/kube-system/configmaps/deployed'),
    );
    await rehearseAndRun(cluster, SITE);
    expect(await listing()).toEqual(['', '', '']);
  });
});

test.runIf(FULL)(
  "registries, a proxy, labels and taints reach an agent, and the registry's password is not shown",
  async () => {
    Object.assign(cluster.hosts.w, {
      k3s_registries: { configs: { 'lab.test': { auth: { username: 'u', password: 'marked-secret' } } } },
      k3s_service_env_vars: { NO_PROXY: 'a "quoted" $HOME\\' },
      k3s_agent: { 'node-label': ['tier=web'], 'node-taint': ['only=web:NoSchedule'] },
    });
    const changed = await withoutRestartOf(cluster, SERVERS, () => rehearseAndRun(cluster, `${SITE} -vvv --diff`));
    expect(changed.output).not.toContain('marked-secret');
    expect(await cluster.sh('w', `stat -c %a ${cluster.configDir}/registries.yaml`)).toBe('600');
    const environment = await cluster.sh('w', 'tr "\\0" "\\n" </proc/$(systemctl show --value -p MainPID k3s)/environ');
    expect(environment.split('\n')).toContain('NO_PROXY=a "quoted" $HOME\\');
    expect(await cluster.get('/api/v1/nodes/w')).toMatchObject({
      metadata: { labels: { tier: 'web' } },
      spec: { taints: [{ key: 'only' }] },
    });

    cluster.hosts.w.k3s_agent = {};
    await rehearseAndRun(cluster, SITE);
    const { metadata, spec } = await cluster.get('/api/v1/nodes/w');
    expect([metadata.labels.tier, spec.taints]).toEqual([undefined, undefined]);
  },
);

test.runIf(FULL)('k3s_state stops, validates and starts a node, and never stops a quorum away', async () => {
  await expectRefusal(cluster, `${SITE} -e k3s_state=stopped --limit a,b`, /leaves 1 etcd voter/);
  await rehearseAndRun(cluster, `${SITE} -e k3s_state=stopped --limit w`);
  await expectRefusal(cluster, `${SITE} -e k3s_state=validated`, /w is not healthy/);
  await rehearseAndRun(cluster, `${SITE} -e k3s_state=started --limit w`);
  expectNoChange(await cluster.run(`${SITE} -e k3s_state=validated`));
});

test.runIf(FULL)(
  "rotation renews the certificates and the kubeconfig, which is merged without harm to the user's own",
  async () => {
    const usersOwn = join(cluster.lab.home, '.kube/config');
    await mkdir(join(cluster.lab.home, '.kube'));
    await writeFile(
      usersOwn,
      '# mine\ncurrent-context: work\ncontexts:\n  - { name: work, context: { cluster: work } }\n',
    );
    await rehearseAndRun(cluster, 'playbooks/kubeconfig.yml -e k3s_kubeconfig_merge=true');
    const before = await readFile(cluster.kubeconfig, 'utf8');

    const rotation = await rehearseAndRunOnce(cluster, 'playbooks/rotate-certs.yml');
    expect(rotation.stdout).toMatch(/(changed: \[[abc]\].*){3}changed: \[w\]/s);
    expectStatus(await cluster.run('playbooks/kubeconfig.yml -e k3s_kubeconfig_merge=true'), 0);
    const renewed = await readFile(cluster.kubeconfig, 'utf8');
    expect(renewed).not.toBe(before);
    const merged = await readFile(usersOwn, 'utf8');
    expect(merged).toMatch(/^# mine\n/);
    expect(parse(merged)).toMatchObject({
      'current-context': 'work',
      contexts: [{ name: 'work' }, { name: 'inventory' }],
      users: parse(renewed).users,
    });
    await expectCluster(SERVERS, ['w']);
  },
);

test.runIf(FULL)('reboot.yml drains, reboots and uncordons a server and an agent', async () => {
  const bootIds = () => Promise.all(['b', 'w'].map((name) => cluster.sh(name, 'cat /proc/sys/kernel/random/boot_id')));
  const before = await bootIds();
  // A lab host that reboots stays off until it is switched on.
  const powerButtons = ['b', 'w'].map(async (name) => {
    const isOff = () =>
      cluster.sh(name, 'true').then(
        () => false,
        ({ message }) => message.includes('powered off'),
      );
    await eventually(`${name} to go down`, isOff, 240);
    await cluster.lab.hosts[name].powerOn();
  });
  const result = await withoutRestartOf(cluster, ['a', 'c'], () =>
    rehearseAndRunOnce(cluster, 'playbooks/reboot.yml --limit b,w -T 2'),
  );
  expect(stepsIn(expectStatus(result, 0)).w).toEqual(['cordon w', 'drain w', 'reboot w', 'uncordon w']);
  await Promise.all(powerButtons);
  expect((await bootIds()).filter((id) => before.includes(id))).toEqual([]);
  await expectCluster(SERVERS, ['w']);
  await expectOneUnitEach();
});
