import { criticalSettings, joinAddress, lacksEtcd, tokenOf } from './config.ts';
import { hasQuorum, refusalToAdd, removeMember, replicate } from './etcd.ts';
import { peers, serverAt } from './network.ts';
import { type Cluster, clockOf, type Host, log, type Member, type Process, unique, type World } from './world.ts';

/* What a server makes of its disk and its flags. Each function returns the last words of a process that exits. */

type Identity = Pick<Process, 'name' | 'address'>;

const hex = (world: World, digits: number) => unique(world).toString(16).padStart(digits, '0');

/** Past 2^53, so that an ID which is taken for a number no longer matches. */
const etcdId = (number: number) => String(2n ** 63n + BigInt(number));

/** A founder's member ID and cluster ID follow from its address alone, so they are the same each time it founds. */
const foundingId = ({ address }: Identity) => etcdId(Number(`1${address.replace(/\D/g, '')}`));

export function openDatastore(world: World, host: Host, process: Process): string | undefined {
  const { data } = host;
  const token = tokenOf(host, process.config);
  const target = joinAddress(process.config);
  data.resetFlag = false;
  if (process.config['datastore-endpoint']) return openExternal(world, host, process);
  if (lacksEtcd(process.config)) return startWithoutEtcd(world, host, process);
  if (data.tombstone) {
    Object.assign(data, { tombstone: false, wal: undefined });
    // The failed check of the peer is ignored, since there was a WAL. Then the WAL is dropped.
    if (!serverAt(world, host, target)) return found(world, host, process, 'etcd');
  }
  const held = data.wal?.cluster ?? (target && token ? undefined : data.sqlite);
  if (held && token && token.password !== held.password)
    return 'bootstrap data already found and encrypted with different token';
  if (data.wal && data.wal.member.address !== process.address)
    return 'this server is a not a member of the etcd cluster';
  if (held?.datastore === 'sqlite' && process.config['cluster-init']) migrate(world, host, process, held);
  if (held) return adopt(host, process, held);
  if (target && token) return fetchBootstrap(world, host, process);
  if (target && process.config['cluster-init']) return 'level=fatal msg="token is required to join a cluster"';
  return found(world, host, process, process.config['cluster-init'] ? 'etcd' : 'sqlite');
}

function openExternal(world: World, host: Host, process: Process): string | undefined {
  const cluster = world.clusters.find(({ datastore }) => datastore === 'external');
  if (!cluster) return found(world, host, process, 'external');
  if (tokenOf(host, process.config)?.password !== cluster.password)
    return 'bootstrap data already found and encrypted with different token';
  host.data.external = cluster;
  return adopt(host, process, cluster);
}

/** It needs its peer at every start. A member that is started so takes itself out of etcd, whatever that costs. */
function startWithoutEtcd(world: World, host: Host, process: Process): string | undefined {
  const { wal } = host.data;
  host.data.wal = undefined;
  if (wal) removeMember(world, wal.cluster, wal.member);
  if (!joinAddress(process.config)) return 'level=fatal msg="--server is required with --disable-etcd"';
  return fetchBootstrap(world, host, process);
}

function adopt(host: Host, process: Process, cluster: Cluster): undefined {
  process.cluster = cluster;
  host.data.serverCa = cluster.ca;
  host.data.token = `K10${cluster.ca}::server:${cluster.password}`;
}

function found(world: World, host: Host, process: Process, datastore: Cluster['datastore']): undefined {
  const cluster: Cluster = {
    datastore,
    id: foundingId(process),
    canary: `canary-${unique(world)}`,
    ca: host.data.serverCa ?? hex(world, 64),
    foundedAt: clockOf(world, host),
    password: tokenOf(host, process.config)?.password ?? `generated-${unique(world)}`,
    members: [],
    index: 0,
    nodes: {},
    nodePasswords: {},
    byHand: host.tampered,
    splitFrom: host.served,
  };
  world.clusters.push(cluster);
  adopt(host, process, cluster);
  host.served = cluster;
  if (datastore !== 'etcd') host.data[datastore] = cluster;
  else startLog(world, host, process, cluster, addMember(world, cluster, process, false));
}

function migrate(world: World, host: Host, process: Process, cluster: Cluster): void {
  Object.assign(cluster, { datastore: 'etcd', id: foundingId(process) });
  host.data.sqlite = undefined;
  startLog(world, host, process, cluster, addMember(world, cluster, process, false));
}

export function addMember(world: World, cluster: Cluster, process: Identity, learner: boolean): Member {
  const id = learner ? etcdId(unique(world)) : foundingId(process);
  const member = { id, name: '', address: process.address, learner, addedAt: world.now };
  cluster.members = [...cluster.members, member];
  return member;
}

export function startLog(world: World, host: Host, process: Identity, cluster: Cluster, member: Member): void {
  member.name = `${process.name}-${hex(world, 8)}`;
  host.data.wal = { cluster, member, members: cluster.members, index: cluster.index, writtenAt: clockOf(world, host) };
  host.served = cluster;
}

/** Why a server or an agent is not let in. */
export function tokenRefusal(world: World, host: Host, process: Process, cluster: Cluster): string | undefined {
  if (clockOf(world, host) < cluster.foundedAt) return 'x509: certificate has expired or is not yet valid';
  const token = tokenOf(host, process.config);
  if (token?.ca && token.ca !== cluster.ca) return 'token CA hash does not match the Cluster CA certificate hash';
  return token?.password === cluster.password ? undefined : 'level=error msg="401 Unauthorized"';
}

function fetchBootstrap(world: World, host: Host, process: Process): string | undefined {
  const peer = serverAt(world, host, joinAddress(process.config))?.process;
  const cluster = peer?.cluster;
  if (!peer || !cluster) return 'level=fatal msg="starting kubernetes: preparing server: failed to get CA certs"';
  const refusal = tokenRefusal(world, host, process, cluster);
  if (refusal) return refusal;
  if (cluster.datastore !== 'etcd') return 'level=fatal msg="etcd disabled"';
  if (criticalSettings(peer.config) !== criticalSettings(process.config))
    return 'critical configuration value mismatch between servers';
  if (host.data.serverCa && host.data.serverCa !== cluster.ca)
    return 'level=fatal msg="server-ca.crt newer than datastore"';
  return adopt(host, process, cluster);
}

/** One beat of a server that has the cluster's keys and no log yet. */
export function join(world: World, host: Host, process: Process, cluster: Cluster): string | undefined {
  const via = world.hosts.find((other) => other.process?.cluster === cluster && hasQuorum(world, other));
  if (process.learner) {
    if (!via || !peers(host, via) || !cluster.members.includes(process.learner)) {
      return 'level=fatal msg="cannot fetch cluster info from peer urls"';
    }
    startLog(world, host, process, cluster, process.learner);
    process.learner = undefined;
    return undefined;
  }
  if (!via || !serverAt(world, host, joinAddress(process.config))) return 'level=fatal msg="failed to get CA certs"';
  if (cluster.members.some(({ name, address }) => !name && address === process.address)) {
    return 'panic: runtime error: slice bounds out of range [:-1]';
  }
  if (cluster.members.some(({ name }) => name.slice(0, -9) === process.name))
    return 'level=fatal msg="duplicate node name found"';
  if (cluster.members.some(({ address }) => address === process.address))
    return 'level=fatal msg="Peer URLs already exists"';
  const refusal = refusalToAdd(world, via, cluster);
  if (refusal) return void log(world, host, `Waiting for other members to finish joining etcd cluster: ${refusal}`);
  process.learner = addMember(world, cluster, process, true);
  return void replicate(world, cluster, [via]);
}
