import { peers } from './network.ts';
import { BEAT, type Cluster, clockOf, type Host, log, type Member, type World } from './world.ts';

const STALLED_LEARNER = 300_000;

export const votersOf = (cluster: Cluster) => cluster.members.filter(({ learner }) => !learner);

const majorityOf = (voters: number) => Math.floor(voters / 2) + 1;

export const runsEtcd = ({ process, data, address }: Host) =>
  data.wal !== undefined && process?.cluster === data.wal.cluster && !data.tombstone && process.address === address;

export const isListed = ({ data: { wal } }: Host) => wal?.cluster.members.includes(wal.member) === true;

/** The hosts whose disks hold the cluster's data as one of its voters, running or not. */
export const copiesOf = (world: World, cluster: Cluster) =>
  world.hosts.filter(
    (host) =>
      (host.data.sqlite ?? host.data.external) === cluster ||
      (host.data.wal?.cluster === cluster && isListed(host) && !host.data.wal.member.learner),
  );

function votersInReach(world: World, host: Host): Host[] {
  const cluster = host.data.wal?.cluster;
  return world.hosts.filter(
    (other) =>
      other.data.wal?.cluster === cluster &&
      runsEtcd(other) &&
      isListed(other) &&
      !other.data.wal?.member.learner &&
      peers(host, other),
  );
}

/** Whether the host's datastore takes writes. */
export function hasQuorum(world: World, host: Host): boolean {
  const { wal, sqlite, external } = host.data;
  const held = sqlite ?? external;
  if (!wal) return held !== undefined && host.process?.cluster === held;
  if (!runsEtcd(host) || !isListed(host) || wal.member.learner) return false;
  return votersInReach(world, host).length >= majorityOf(votersOf(wal.cluster).length);
}

export const quorumOf = (world: World, cluster: Cluster) =>
  world.hosts.filter((host) => host.process?.cluster === cluster && hasQuorum(world, host));

/** etcd counts a peer as healthy once it has been connected for 5 s. */
const steadyVoters = (world: World, host: Host) =>
  votersInReach(world, host).filter((other) => other === host || world.now - (other.process?.startedAt ?? 0) >= BEAT);

/** Why etcd, asked through `via`, takes no new learner. */
export function refusalToAdd(world: World, via: Host, cluster: Cluster): string | undefined {
  if (cluster.members.some(({ learner }) => learner)) return 'too many learner members in cluster';
  return steadyVoters(world, via).length < votersOf(cluster).length ? 'unhealthy cluster' : undefined;
}

export function refusalToRemove(
  world: World,
  via: Host,
  cluster: Cluster,
  member: Member | undefined,
): string | undefined {
  if (!member) return 'member not found';
  if (member.learner) return undefined;
  const voters = votersOf(cluster).length;
  if (voters === 1) return 'not enough started members';
  const steady = steadyVoters(world, via);
  if (!steady.some(({ data }) => data.wal?.member === member)) return undefined;
  return steady.length - 1 < majorityOf(voters - 1) ? 'unhealthy cluster' : undefined;
}

export function removeMember(world: World, cluster: Cluster, member: Member): void {
  cluster.members = cluster.members.filter((each) => each !== member);
  if (cluster.leader === member) cluster.leader = undefined;
  replicate(world, cluster, quorumOf(world, cluster));
}

export function replicate(world: World, cluster: Cluster, quorum: readonly Host[]): void {
  cluster.index++;
  for (const host of quorum) {
    const { wal } = host.data;
    if (wal) Object.assign(wal, { members: cluster.members, index: cluster.index, writtenAt: clockOf(world, host) });
  }
}

/** A member learns of its removal, or of a reset, from the first peer that it reaches. */
export function noticeRemoval(world: World, host: Host): void {
  const { wal } = host.data;
  if (!wal || !runsEtcd(host)) return;
  const disowns = ({ data }: Host) =>
    data.wal?.cluster.id === wal.cluster.id &&
    data.wal.index >= wal.index &&
    (data.wal.cluster !== wal.cluster ? descends(data.wal.cluster, wal.cluster) : !isListed(host));
  if (
    !world.hosts.some(
      (other) => other !== host && disowns(other) && runsEtcd(other) && isListed(other) && peers(host, other),
    )
  )
    return;
  host.data.tombstone = true;
  log(world, host, 'the member has been permanently removed from the cluster');
}

export const descends = (cluster: Cluster, from: Cluster) => cluster.supersedes?.includes(from) === true;

/** What the leader does. A learner that has caught up is promoted even if it has died since. */
export function lead(world: World, cluster: Cluster, quorum: readonly Host[]): void {
  if (!quorum.some(({ data }) => data.wal?.member === cluster.leader)) cluster.leader = quorum[0].data.wal?.member;
  const learner = cluster.members.find((member) => member.learner);
  if (learner?.name) learner.learner = false;
  else if (learner && world.now - learner.addedAt >= STALLED_LEARNER) removeMember(world, cluster, learner);
  replicate(world, cluster, quorum);
}

/** `k3s server --cluster-reset`: the same data and cluster ID, with this member alone. */
export function reset(world: World, host: Host): void {
  const { wal } = host.data;
  if (!wal) return;
  const { nodes, nodePasswords } = structuredClone({
    nodes: wal.cluster.nodes,
    nodePasswords: wal.cluster.nodePasswords,
  });
  const member = { ...wal.member, learner: false };
  const members = [member];
  const index = wal.cluster.index + 1;
  const cluster = {
    ...wal.cluster,
    nodes,
    nodePasswords,
    members,
    index,
    leader: undefined,
    splitFrom: undefined,
    supersedes: [wal.cluster, ...(wal.cluster.supersedes ?? [])],
  };
  world.clusters.push(cluster);
  host.data.wal = { ...wal, cluster, member, members, index, writtenAt: clockOf(world, host) };
  host.data.resetFlag = true;
  host.served = cluster;
}
