import { readFile } from 'node:fs/promises';
import { Agent, request } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { eventually, TestCluster } from '../lab/support/cluster.ts';
import { outputOf } from '../lab/support/run.ts';

// The longest gap between accepted API writes on a surviving server while the etcd leader is removed.

const ROUNDS = Number(process.argv[2] ?? 3);
const PAUSE_MILLISECONDS = 20;
const ALL = ['tick', 'trick', 'track'];
const SURVIVOR = 'track';

const cluster = await TestCluster.start(
  { tick: {}, trick: {}, track: {} },
  { ansible_user: 'ops', k3s_control_node: true },
);
const baton = async (line: string) => outputOf(await cluster.run(line), line);

async function writer() {
  const { clusters, users } = parse(await readFile(cluster.kubeconfig, 'utf8'));
  const pem = (data: string) => Buffer.from(data, 'base64');
  const { 'client-certificate-data': cert, 'client-key-data': key } = users[0].user;
  const ca = pem(clusters[0].cluster['certificate-authority-data']);
  const agent = new Agent({ keepAlive: true, ca, cert: pem(cert), key: pem(key) });
  const url = `${cluster.urlOf(SURVIVOR)}/api/v1/namespaces/kube-system/configmaps/counter`;
  const headers = { 'content-type': 'application/merge-patch+json' };
  return () =>
    new Promise((resolve) => {
      request(url, { method: 'PATCH', agent, headers, signal: AbortSignal.timeout(30_000) }, (response) => {
        response.resume().on('end', () => resolve(response.statusCode === 200));
      })
        .on('error', () => resolve(false))
        .end(JSON.stringify({ data: { at: String(performance.now()) } }));
    });
}

async function measure(what: string, work: () => Promise<unknown>) {
  const write = await writer();
  const figures = { what, 'longest gap, ms': 0, accepted: 0, failed: 0 };
  let writing = true;
  const loop = (async () => {
    for (let last = performance.now(); writing; await sleep(PAUSE_MILLISECONDS)) {
      const accepted = await write();
      figures['longest gap, ms'] = Math.max(figures['longest gap, ms'], Math.round(performance.now() - last));
      figures[accepted ? 'accepted' : 'failed'] += 1;
      if (accepted) last = performance.now();
    }
  })();
  await work().finally(() => {
    writing = false;
  });
  await loop;
  return figures;
}

async function removeLeader(leader: string, servers: string[]) {
  await cluster.makeLeader(leader, servers);
  const line = `playbooks/shrink.yml --limit ${leader} -e k3s_handoff=auto`;
  return measure(`shrink.yml, ${servers.length} to ${servers.length - 1} servers`, () => baton(line));
}

async function install() {
  await baton('playbooks/site.yml');
  // A new server keeps both cores busy for a while, which is not what is measured.
  await sleep(15_000);
}

try {
  const rows = [];
  await install();
  await cluster.create('/api/v1/namespaces/kube-system/configmaps', { metadata: { name: 'counter' } });
  rows.push(await measure('idle for 10 s', () => sleep(10_000)));
  for (let round = 0; round < ROUNDS; round++) {
    rows.push(await removeLeader('tick', ALL), await removeLeader('trick', ['trick', 'track']));
    await install();
  }
  await cluster.makeLeader('tick', ALL);
  const deleteNode = async () => {
    await cluster.sh(SURVIVOR, `${cluster.program} kubectl delete node tick --wait=false`);
    await eventually('the member to go', async () => !(await cluster.members(SURVIVOR)).includes('tick'));
    await sleep(15_000);
  };
  rows.push(await measure('kubectl delete node, with no hand-over', deleteNode));
  console.log(`Removing the etcd leader, on ${cluster.k3s.description}:`);
  console.table(rows);
} finally {
  await cluster.stop();
}
