import { kubeVipAddress, lacksApi, lacksEtcd } from './config.ts';
import { hasQuorum, quorumOf, refusalToRemove, removeMember } from './etcd.ts';
import { connects } from './network.ts';
import { type Cluster, clockOf, type Host, log, type Node, type Process, unique, type World } from './world.ts';

const READY_OUTLASTS_KUBELET = 50_000;
const LOCK_OUTLASTS_HOLDER = 45_000;

/** Its own, or for a server without etcd, any member's. */
export function reachesDatastore(world: World, host: Host): boolean {
  const { config, cluster } = host.process ?? {};
  if (!cluster || !lacksEtcd(config)) return hasQuorum(world, host);
  return quorumOf(world, cluster).some((member) => connects(host, member));
}

export const servesApi = (world: World, host: Host) =>
  host.process?.notified === true && !lacksApi(host.process.config) && reachesDatastore(world, host);

export const apiServersOf = (world: World, cluster: Cluster) =>
  world.hosts.filter((host) => host.process?.cluster === cluster && servesApi(world, host));

export const isReady = (world: World, node: Node) => world.now - node.heardAt < READY_OUTLASTS_KUBELET;

/** A kubelet registers once in its life, so a Node that is deleted under it stays deleted. */
export function runKubelet(world: World, host: Host, process: Process, cluster: Cluster): void {
  if (!process.registered && !register(world, host, process, cluster)) return;
  const node = cluster.nodes[process.name];
  if (!node) return;
  node.heardAt = world.now;
  node.leaseAt = clockOf(world, host);
  node.hasPods ||= !node.cordoned;
}

function register(world: World, host: Host, process: Process, cluster: Cluster): boolean {
  const { name, address, config } = process;
  host.data.agentCa = cluster.ca;
  host.data.nodePassword ??= `password-${unique(world)}`;
  cluster.nodePasswords[name] ??= host.data.nodePassword;
  if (cluster.nodePasswords[name] !== host.data.nodePassword) {
    log(
      world,
      host,
      'Node password rejected, duplicate hostname or contents of /etc/rancher/node/password may not match',
    );
    return false;
  }
  const member = host.data.wal?.member;
  cluster.nodes[name] = {
    ...(cluster.nodes[name] ?? {
      name,
      heardAt: 0,
      leaseAt: 0,
      hasPods: false,
      labels: [config['node-label'] ?? []].flat().map(String),
    }),
    host: host.name,
    address,
    annotated: member && { name: member.name, address: member.address },
    uninitialized:
      Boolean(config['disable-cloud-controller']) && String(config['kubelet-arg']).includes('cloud-provider=external'),
  };
  host.data.kubeletCertificate = true;
  process.registered = true;
  return true;
}

/** One elected server acts on deleted Nodes. While the lock names a server that is gone, nobody does. */
export function runControllers(world: World, cluster: Cluster, quorum: readonly Host[]): void {
  const servers = apiServersOf(world, cluster);
  cluster.announced ??= servers.map(kubeVipAddress).find(Boolean);
  const lock = cluster.controllerLock;
  const vacant = !lock || world.now - lock.renewedAt >= LOCK_OUTLASTS_HOLDER;
  const holder = servers.find(({ process }) => process?.name === lock?.holder) ?? (vacant ? servers[0] : undefined);
  if (holder?.process) cluster.controllerLock = { holder: holder.process.name, renewedAt: world.now };
  for (const node of Object.values(cluster.nodes)) {
    if (
      node.deleting &&
      (!node.annotated || (holder && removeAnnotated(world, holder.data.wal ? holder : quorum[0], cluster, node)))
    ) {
      delete cluster.nodes[node.name];
      delete cluster.nodePasswords[node.name];
    }
  }
}

export const annotatedMember = (cluster: Cluster, { annotated }: Node) =>
  cluster.members.find(({ name, address }) => name === annotated?.name && address === annotated.address);

function removeAnnotated(world: World, via: Host, cluster: Cluster, node: Node): boolean {
  const member = annotatedMember(cluster, node);
  if (!member) return true;
  if (refusalToRemove(world, via, cluster, member)) return false;
  removeMember(world, cluster, member);
  return true;
}
