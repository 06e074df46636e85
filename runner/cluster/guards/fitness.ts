import { coerce } from 'semver';
import { hasAddress, nodeAddress } from '../address.ts';
import { asList, portIn, wantedConfig } from '../files/config.ts';
import type { ClusterView, Fitness, HostView, Refusal } from '../model.ts';
import type { Request } from '../plan/request.ts';
import { isPinned, versionOf } from '../release.ts';
import { asJoined, belongs, isRunning, isServer, nodeNameOf } from '../view.ts';
import { hasExternalDatastore } from './founding.ts';

/* Whether k3s can run on a host that is to join. */

const KUBELET_PORTS = [6444, 10248, 10250];
const ETCD_CLIENT_PORT = 2379;
const ETCD_PORTS = [ETCD_CLIENT_PORT, 2380];
/** The binary unpacks to a quarter of this, and etcd sets room aside for its log. */
const LEAST_FREE_BYTES = 2 ** 30;
/** Well above what a slow connection adds to the reading. */
const MOST_SKEW_SECONDS = 30;
const LAST_MINOR_FOR_CGROUP_V1 = 34;

const configOf = (host: HostView) => ({ ...wantedConfig(host.settings, host.wantedRole), ...host.facts?.userDropIns });

export function guardTools({ name, facts }: HostView): Refusal | undefined {
  if (!facts?.missingTools.length) return undefined;
  return { cause: `${name} lacks ${facts.missingTools.join(', ')}.`, remedy: 'Install what is missing.' };
}

export function guardFreePorts(host: HostView, { listening }: Fitness, etcd: boolean): Refusal | undefined {
  // They are its own earlier life's, which is stopped first.
  if (isRunning(host.facts?.service)) return undefined;
  const config = configOf(host);
  const asServer = [
    ...(config['bind-address'] ? [] : [portIn(config)]),
    ...(etcd && host.joinsAs.only !== 'control-plane' ? ETCD_PORTS : []),
  ];
  const moved = config['lb-server-port'] ? [6444] : [];
  const needed = [...(host.wantedRole === 'server' ? asServer : []), ...KUBELET_PORTS];
  const taken = needed.filter((port) => listening.includes(port) && !moved.includes(port));
  if (taken.length === 0) return undefined;
  return {
    cause: `On ${host.name}, another program listens on port ${taken.join(', ')}.`,
    remedy: 'Stop it. "ss -ltnp" on the host shows which it is.',
  };
}

export function guardCgroups(
  view: ClusterView,
  host: HostView,
  { cgroups, cgroupVersion }: Fitness,
): Refusal | undefined {
  const missing = (cgroupVersion === 1 ? ['memory'] : ['cpu', 'cpuset', 'memory']).filter(
    (name) => !cgroups.includes(name),
  );
  if (missing.length > 0) {
    return {
      cause: `${host.name} has no ${missing.join(' or ')} cgroup.`,
      remedy:
        'Add "cgroup_memory=1 cgroup_enable=memory cgroup_enable=cpuset" to its kernel command line, as playbooks/prepare.yml does on a Raspberry Pi, and reboot it.',
    };
  }
  const version = coerce(isPinned(host.settings.release) ? host.settings.release : versionOf(view));
  const allowed = asList(configOf(host)['kubelet-arg']).includes('fail-cgroupv1=false');
  if (cgroupVersion === 2 || allowed || (version?.minor ?? 0) <= LAST_MINOR_FOR_CGROUP_V1) return undefined;
  return {
    cause: `${host.name} has cgroup v1, which the kubelet of v${version} refuses.`,
    remedy: 'Boot it with cgroup v2, or add fail-cgroupv1=false to kubelet-arg.',
  };
}

export function guardDisk({ name, facts }: HostView, { freeBytes }: Fitness): Refusal | undefined {
  if (!(freeBytes < LEAST_FREE_BYTES)) return undefined;
  return {
    cause: `${name} has ${Math.floor(freeBytes / 2 ** 20)} MiB free for ${facts?.dataDir}, and needs ${LEAST_FREE_BYTES / 2 ** 20}.`,
    remedy: 'Make room, or set data-dir in k3s_agent to a folder on a larger disk.',
  };
}

/** A host whose clock is behind takes the cluster's certificates for not yet valid. */
export function guardClock(joiner: HostView, server: HostView | undefined): Refusal | undefined {
  const ahead = (joiner.facts?.clockAhead ?? 0) - (server?.facts?.clockAhead ?? 0);
  if (!server || Math.abs(ahead) <= MOST_SKEW_SECONDS) return undefined;
  return {
    cause: `The clock of ${joiner.name} is ${Math.round(Math.abs(ahead))} s ${ahead > 0 ? 'ahead of' : 'behind'} that of ${server.name}.`,
    remedy: 'Set both from a time server, for one with "timedatectl set-ntp true".',
  };
}

export function foreignNodeIp({ name, facts }: HostView, address: string): Refusal | undefined {
  if (!facts || hasAddress(facts, address)) return undefined;
  return {
    cause: `node-ip is ${address}, which is not an address of ${name}.`,
    remedy: 'Correct node-ip, or take it out.',
  };
}

/** The address that it is to join with has to be its own, and nobody else's. */
export function guardAddress(
  view: ClusterView,
  joiner: HostView,
  others: readonly HostView[],
  { settings }: Request,
): Refusal | undefined {
  const { name, facts, nodeName } = joiner;
  if (!facts) return undefined;
  const { network } = joiner.settings;
  const remedy = 'Set k3s_node_network to the interface or the CIDR on which the nodes reach each other.';
  const address = nodeAddress(facts, configOf(joiner), network, settings.registrationAddress);
  if (!address) return { cause: `${name} has no ${network ? `address on ${network}` : 'default route'}.`, remedy };
  const foreign = foreignNodeIp(joiner, address);
  if (foreign) return foreign;
  const ranges = asList(joiner.settings.serverConfig['cluster-cidr']).join();
  if (network && ranges.includes(':') && ranges.includes('.') && !configOf(joiner)['node-ip']) {
    return {
      cause: `k3s_node_network would give ${name} one address, and a dual-stack cluster needs two.`,
      remedy: 'Set both in node-ip, in its k3s_agent, or take k3s_node_network out.',
    };
  }
  const twin = others.find(
    (other) => other.facts && other !== joiner && (belongs(other) ? other : other.joinsAs).address === address,
  );
  if (twin) return { cause: `${[name, twin.name].sort().join(' and ')} would both be at ${address}.`, remedy };
  const holder = view.members.find((member) => member.address === address && member.name && member !== joiner.member);
  const planned = view.hosts.some((host) => host.member === holder && host.settings.dead && host.settings.inLimit);
  if (!holder || planned) return undefined;
  return {
    cause: `etcd knows ${address} as "${nodeNameOf(holder)}", but ${name} has that address and is called "${nodeName}".`,
    remedy: `If it is the same machine, set its hostname, or node-name in its k3s_agent, to ${nodeNameOf(holder)}.`,
  };
}

export interface Path {
  from: HostView;
  to: HostView;
  port: number;
}

/** The connections that each join depends on. */
export function pathsToTry(view: ClusterView, joiners: readonly HostView[], leaving: readonly HostView[]): Path[] {
  const members = view.hosts.filter(
    (host) =>
      isServer(host) && belongs(host) && host.facts && hasAddress(host.facts, host.address) && !joiners.includes(host),
  );
  const newcomers = joiners.filter(({ wantedRole }) => wantedRole === 'server');
  const external = view.datastore === 'external' || joiners.some(hasExternalDatastore);
  const lacksEtcd = (server: HostView) =>
    external || (members.includes(server) ? server : server.joinsAs).only === 'control-plane';
  const etcdPorts = (from: HostView, to: HostView) =>
    lacksEtcd(to) ? [] : lacksEtcd(from) ? [ETCD_CLIENT_PORT] : ETCD_PORTS;
  const servers = [...members.filter((host) => host.healthy || !leaving.includes(host)), ...newcomers];
  const apiPort = (server: HostView) =>
    portIn(members.includes(server) ? (server.facts?.config ?? {}) : configOf(server));
  const between = (from: HostView, to: HostView, ports: number[]) =>
    from === to ? [] : ports.map((port) => ({ from, to: members.includes(to) ? to : asJoined(to), port }));
  return [
    ...joiners.flatMap((from) =>
      servers.flatMap((to) =>
        between(from, to, [apiPort(to), ...(newcomers.includes(from) ? etcdPorts(from, to) : [])]),
      ),
    ),
    ...servers
      .filter((from) => !newcomers.includes(from))
      .flatMap((from) => newcomers.flatMap((to) => between(from, to, etcdPorts(from, to)))),
  ];
}

/** `blocked` are the paths on which packets are dropped, or refused by a server that does listen. */
export function guardPaths(blocked: readonly Path[]): Refusal[] {
  const sources = new Map<string, string[]>();
  for (const { from, to, port } of blocked) {
    const target = `${to.name} (${to.address}) on TCP port ${port}`;
    sources.set(target, [...(sources.get(target) ?? []), from.name]);
  }
  return [...sources].map(([target, names]) => ({
    cause: `${names.join(', ')} cannot reach ${target}.`,
    remedy:
      'Open the port between the nodes, as playbooks/prepare.yml does in ufw and firewalld. Or set k3s_node_network to a network on which it is open.',
  }));
}
