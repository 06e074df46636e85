import { configOf, tokenOf } from './config.ts';
import { minorOf } from './releases.ts';
import { addMember, startLog } from './startup.ts';
import { identityAtStart } from './systemd.ts';
import { type Cluster, type Host, unique, type World } from './world.ts';

/** A datastore and its keys. */
export interface Snapshot
  extends Pick<
    Cluster,
    'datastore' | 'canary' | 'ca' | 'foundedAt' | 'password' | 'nodes' | 'nodePasswords' | 'announced' | 'byHand'
  > {
  minor: number;
}

export function snapshotOf(cluster: Cluster, version: string | undefined): Snapshot {
  const { datastore, canary, ca, foundedAt, password, nodes, nodePasswords, announced, byHand } = cluster;
  return {
    datastore,
    canary,
    ca,
    foundedAt,
    password,
    nodes,
    nodePasswords,
    announced,
    byHand,
    minor: minorOf(version),
  };
}

/**
 * On a stopped server, which is then the one member. Its old peers no longer take it for their cluster. Returns what
 * went wrong, by which time the old data is gone.
 */
export function restore(world: World, host: Host, { minor, ...snapshot }: Snapshot): string | undefined {
  const { data } = host;
  Object.assign(data, { wal: undefined, sqlite: undefined, tombstone: false, serverCa: snapshot.ca });
  data.token = `K10${snapshot.ca}::server:${snapshot.password}`;
  if (tokenOf(host, configOf(host))?.password !== snapshot.password)
    return 'bootstrap data already found and encrypted with different token';
  if (![0, 1].includes(minorOf(host.binary) - minor)) return 'no kind is registered for this version';

  const supersedes = world.clusters.filter(({ ca }) => ca === snapshot.ca);
  const cluster: Cluster = { ...snapshot, id: String(unique(world)), members: [], index: 0, supersedes };
  world.clusters.push(cluster);
  host.served = cluster;
  if (cluster.datastore === 'sqlite') return void Object.assign(data, { sqlite: cluster });
  const identity = identityAtStart(host);
  startLog(world, host, identity, cluster, addMember(world, cluster, identity, false));
  data.resetFlag = true;
}
