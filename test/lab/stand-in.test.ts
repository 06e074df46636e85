// The stand-in by itself, under hand-written units. Each test starts from where the last one ended.
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FULL } from './support/cluster.ts';
import { startHosts } from './support/hosts.ts';
import { k3sUnderTest } from './support/k3s.ts';
import { labSetting } from './support/paths.ts';
import { run } from './support/run.ts';

const k3s = await k3sUnderTest();
const SERVER_DIR = '/var/lib/rancher/k3s/server';
const token = 'open-sesame';

const unit = (command) => `[Service]
Type=notify
KillMode=process
Delegate=yes
Restart=always
RestartSec=5s
TimeoutStartSec=0
ExecStart=/usr/local/bin/k3s ${command}
`;

async function start(host, command, config) {
  await host.sh('cat >/etc/systemd/system/k3s.service', { stdin: unit(command) });
  await host.sh('mkdir -p /etc/rancher/k3s && cat >/etc/rancher/k3s/config.yaml', { stdin: JSON.stringify(config) });
  await host.sh('systemctl daemon-reload && timeout 120 systemctl start k3s');
}

const url = (host) => `https://${host.address}:6443`;
const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 300 });
const output = async (host, script) => (await host.sh(script)).trim();
const succeeds = async (host, script) => (await host.exec(script)).status === 0;
const programs = async (host) => (await output(host, 'ps -eo comm=')).split('\n');
const memberName = (host) => output(host, `cat ${SERVER_DIR}/db/etcd/name`);
const nodes = (host) => output(host, `k3s kubectl get nodes --no-headers | awk '{ print $1, $2, $3 }'`);

async function etcd(host) {
  const tls = `${SERVER_DIR}/tls/etcd`;
  const access = `--endpoints https://127.0.0.1:2379 --cacert ${tls}/server-ca.crt --cert ${tls}/client.crt --key ${tls}/client.key`;
  const { header, members } = JSON.parse(await host.sh(`/opt/stand-in/bin/etcdctl ${access} member list -w json`));
  return { clusterId: header.cluster_id, names: members.map(({ name }) => name).sort() };
}

describe.skipIf(k3s.kind !== 'stand-in')('the stand-in for k3s', () => {
  let lab;
  let one;
  let two;
  let worker;

  /** Runs a server in the foreground of the third host, apart from the agent there. */
  const tryServer = (flags) =>
    worker.exec(`timeout 60 k3s server --disable-agent --config /dev/null --data-dir "$(mktemp -d)" ${flags}`);

  async function deleteSecondServer() {
    await eventually(() => nodes(one)).toContain('two Ready control-plane,etcd');
    const finalizers = async () => JSON.parse(await one.sh('k3s kubectl get node two -o json')).metadata.finalizers;
    await eventually(finalizers).toHaveLength(2);
    await one.sh('k3s kubectl delete node two --timeout 100s');
    await eventually(() => succeeds(two, `test -e ${SERVER_DIR}/db/etcd/tombstone`)).toBe(true);
  }

  beforeAll(async () => {
    lab = await startHosts(['one', 'two', 'worker'], { kubernetes: true });
    ({ one, two, worker } = lab.hosts);
    await Promise.all([one, two, worker].map((host) => host.put(k3s.binary, '/usr/local/bin/k3s')));
    await one.sh(`mkdir -p ${SERVER_DIR}/manifests && cat >${SERVER_DIR}/manifests/greeting.yaml`, {
      stdin: '{ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "greeting" } }',
    });
    await start(one, 'server', { 'cluster-init': true, token });
    await Promise.all([
      start(two, 'server', { server: url(one), token }),
      start(worker, 'agent', { server: url(one), token }),
    ]);
  });
  afterAll(() => lab?.stop());

  test('two servers and an agent become one cluster', async () => {
    await eventually(() => nodes(two)).toBe(
      'one Ready control-plane,etcd\ntwo Ready control-plane,etcd\nworker Ready <none>',
    );
    expect((await etcd(two)).names).toEqual([expect.stringMatching(/^one-[0-9a-f]{8}$/), await memberName(two)]);
  });

  test('the token holds the hash of the CA file', async () => {
    const { stdout: ca } = await worker.exec('cat /var/lib/rancher/k3s/agent/server-ca.crt');
    const hash = createHash('sha256').update(ca).digest('hex');
    expect(await output(two, `cat ${SERVER_DIR}/node-token`)).toBe(`K10${hash}::server:${token}`);
  });

  test("one server's kubeconfig works from outside, against the other", async () => {
    const kubeconfig = join(lab.dir, 'kubeconfig');
    await writeFile(kubeconfig, (await one.sh('cat /etc/rancher/k3s/k3s.yaml')).replace('127.0.0.1', two.address));
    const kubectl = [join(labSetting('KUBERNETES'), 'kubectl'), '--kubeconfig', kubeconfig, '--cache-dir', lab.dir];
    expect((await run([...kubectl, 'auth', 'whoami'])).stdout).toContain('system:admin');
  });

  test.each([
    { when: 'its token is wrong', flags: '--token wrong', says: 'not authorized' },
    {
      when: 'its CA hash is wrong',
      flags: `--token K10${'0'.repeat(64)}::server:${token}`,
      says: 'hash does not match',
    },
    { when: 'it has no token', flags: '--cluster-init', says: 'K3S_TOKEN is required to join a cluster' },
    {
      when: 'it names itself',
      flags: `-t ${token} --cluster-init --server https://127.0.0.1:6443`,
      says: 'get CA certs',
    },
    { when: 'a setting differs', flags: `-t ${token} --cluster-domain x`, says: 'mismatched: cluster-domain' },
    { when: 'its name is taken', flags: `-t ${token} --node-name two`, says: 'duplicate node name found' },
    { when: 'it is told to reset', flags: '--cluster-reset', says: 'while server URL is set' },
  ])('a new server exits when $when', async ({ flags, says }) => {
    const result = await tryServer(`--server ${url(one)} ${flags}`);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(says) });
  });

  test('a manifest is applied', async () => {
    await eventually(() => succeeds(one, 'k3s kubectl get configmap greeting')).toBe(true);
  });

  test('a snapshot is saved under its full name and listed', async () => {
    const [, name] = (await one.sh('k3s etcd-snapshot save --name before 2>&1')).match(
      /Snapshot (before-one-\d+) saved/,
    );
    expect(await one.sh('k3s etcd-snapshot ls')).toContain(`file://${SERVER_DIR}/db/snapshots/${name}`);
  });

  test('SIGKILL takes the kubelet and containerd along, and leaves pods running', async () => {
    await one.sh(`k3s kubectl run idle --image lab.test/busybox:1 --overrides '{"spec":{"nodeName":"worker"}}'`);
    await one.sh('k3s kubectl wait --for condition=Ready pod/idle --timeout 100s');
    await worker.sh('systemctl kill --kill-whom main --signal KILL k3s && systemctl stop k3s');
    await eventually(async () => (await programs(worker)).filter((name) => /^(kubelet|containerd)/.test(name))).toEqual(
      ['containerd-shim'],
    );
    expect(await programs(worker)).toContain('sleep');
  });

  test('an agent with a new password is kept out until the old secret is deleted', async () => {
    await worker.sh('rm /etc/rancher/node/password && systemctl start --no-block k3s');
    await eventually(() => worker.sh('journalctl -u k3s')).toContain('Node password rejected');
    expect(await output(worker, 'systemctl show --value -p ActiveState k3s')).toBe('activating');
    await one.sh('k3s kubectl -n kube-system delete secret worker.node-password.k3s');
    await eventually(() => succeeds(worker, 'systemctl is-active k3s')).toBe(true);
  });

  test('deleting a Node removes its member and password, and the server lingers', async () => {
    await deleteSecondServer();
    expect((await etcd(one)).names).toEqual([await memberName(one)]);
    expect(await one.sh('k3s kubectl -n kube-system get secrets')).not.toContain('two.node-password.k3s');
    expect(await output(two, 'curl -sk https://127.0.0.1:6443/ping')).toBe('pong');
  });

  test('a removed server whose peer is up rejoins under a new name', async () => {
    const before = await memberName(two);
    await two.sh('timeout 120 systemctl restart k3s');
    expect(await memberName(two)).not.toBe(before);
    expect((await etcd(one)).names).toEqual([await memberName(one), await memberName(two)]);
  });

  test('a removed server whose peer is down founds a rival with the same token', async () => {
    await deleteSecondServer();
    const { clusterId } = await etcd(one);
    await worker.sh('systemctl stop k3s');
    await one.sh('systemctl stop k3s');
    await two.sh('timeout 120 systemctl restart k3s');
    const rival = await etcd(two);
    expect(rival.names).toEqual([await memberName(two)]);
    expect(rival.clusterId).not.toBe(clusterId);
    expect(await two.sh(`cat ${SERVER_DIR}/token`)).toBe(await one.sh(`cat ${SERVER_DIR}/token`));
  });

  test('a reset runs once, and only with `server` overridden', async () => {
    await two.sh('systemctl stop k3s');
    expect(await output(two, 'systemctl show --value -p ActiveState k3s')).toBe('failed');
    const reset = (flags) => two.exec(`timeout 60 k3s server --cluster-reset ${flags}`);
    expect(await reset('')).toMatchObject({ status: 1, stderr: expect.stringContaining('server URL is set') });
    expect(await reset('--server=')).toMatchObject({ status: 0, stderr: expect.stringContaining('has been reset') });
    expect(await reset('--server=')).toMatchObject({ status: 1, stderr: expect.stringContaining('previously reset') });
  });

  test("a restore into an empty folder brings back the snapshot's CA", async () => {
    const snapshot = `$(echo ${SERVER_DIR}/db/snapshots/before-*)`;
    const restore = `timeout 60 k3s server --data-dir /restored --cluster-reset --cluster-reset-restore-path ${snapshot}`;
    await one.sh(restore);
    expect(await one.sh('cat /restored/server/token')).toBe(await one.sh(`cat ${SERVER_DIR}/token`));
  });
});

describe.runIf(FULL && k3s.kind === 'stand-in')('the stand-in with split roles', () => {
  const etcdOnly = { 'disable-apiserver': true, 'disable-controller-manager': true, 'disable-scheduler': true };
  let lab;
  let store;
  let plane;
  let late;

  beforeAll(async () => {
    lab = await startHosts(['store', 'plane', 'late'], { kubernetes: true });
    ({ store, plane, late } = lab.hosts);
    await Promise.all([store, plane, late].map((host) => host.put(k3s.binary, '/usr/local/bin/k3s')));
  });
  afterAll(() => lab?.stop());

  test('a first server with only etcd is active and has its token, but there is no API', async () => {
    await start(store, 'server', { 'cluster-init': true, token, ...etcdOnly });
    expect(await store.sh(`cat ${SERVER_DIR}/token`)).toContain(token);
    expect(await store.sh('cat /etc/rancher/k3s/k3s.yaml')).toContain('https://127.0.0.1:6444');
    expect(await output(store, 'curl -sk https://127.0.0.1:6443/readyz')).toContain('apiserver disabled');
    expect(await succeeds(store, 'k3s kubectl get --raw /readyz')).toBe(false);
  });

  test('a server without etcd brings the API, and its port 2379 leads to the member', async () => {
    await start(plane, 'server', { server: url(store), token, 'disable-etcd': true });
    await eventually(() => nodes(store)).toBe('plane Ready control-plane\nstore Ready etcd');
    expect(await etcd(plane)).toEqual(await etcd(store));
    expect(await succeeds(plane, `test -e ${SERVER_DIR}/db/etcd`)).toBe(false);
  });

  test('a member joins through the server without etcd, which removes it when its Node is deleted', async () => {
    await start(late, 'server', { server: url(plane), token, ...etcdOnly });
    await eventually(() => nodes(plane)).toContain('late Ready etcd');
    expect((await etcd(store)).names).toHaveLength(2);
    await eventually(() => plane.sh('k3s kubectl get node late -o yaml')).toContain('managed-etcd-controller');
    await plane.sh('k3s kubectl delete node late --timeout 100s');
    expect((await etcd(store)).names).toEqual([await memberName(store)]);
  });

  test('an agent joins through the server with only etcd', async () => {
    await late.sh(`systemctl stop k3s; rm -rf ${SERVER_DIR} /var/lib/rancher/k3s/agent/etc`);
    await start(late, 'agent', { server: url(store), token });
    await eventually(() => nodes(plane)).toContain('late Ready <none>');
  });

  test('a server without etcd cannot start while its `server` is down', async () => {
    await Promise.all([plane, store].map((host) => host.sh('systemctl stop k3s')));
    expect(await plane.exec('timeout 60 k3s server')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('failed to get CA certs'),
    });
  });
});
