import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, TestCluster } from '../lab/support/cluster.ts';
import { outputOf } from '../lab/support/run.ts';
import { whileWriting } from '../lab/support/writer.ts';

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

async function measure(what: string, work: () => Promise<unknown>) {
  const { longestGap, accepted, failed } = await whileWriting(cluster, [SURVIVOR], work, PAUSE_MILLISECONDS);
  return { what, 'longest gap, ms': longestGap, accepted: accepted.length, failed };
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
