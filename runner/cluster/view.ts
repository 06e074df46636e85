import { isIP } from 'node:net';
import type { JsonObject } from '../source/value.ts';
import { addressIn, canonical, hasAddress, nodeAddress } from './address.ts';
import { nodeIpIn, textSetting, wantedConfig } from './files/config.ts';
import { holdsDatastore, rivalsAmong } from './identity.ts';
import type {
  ClusterView,
  DataFacts,
  HostFacts,
  HostObservation,
  HostState,
  HostView,
  Member,
  Observation,
  Role,
} from './model.ts';
import type { ClusterSettings, HostSettings } from './settings.ts';
import { joinedAsControlPlane, onlyPartIn } from './split-roles.ts';

type Membership = Pick<ClusterView, 'live' | 'members' | 'nodes'>;

interface Given {
  rival: boolean;
  /** For a host of which nothing else says. */
  role: Role;
  vip: string | undefined;
}

/** Joins what the inventory, the disks, Kubernetes and etcd say. Pure. */
export function viewOf(
  settings: ClusterSettings,
  observation: Observation,
  distrusted: ReadonlySet<string>,
): ClusterView {
  const rivals = rivalsAmong(observation.hosts, distrusted);
  const servers = [...observation.hosts].flatMap(([name, host]) =>
    'facts' in host && holdsDatastore(host.facts.data) && !rivals.has(name) ? host : [],
  );
  const voter = servers.find(({ health }) => health?.voting && health.members);
  const datastore = datastoreOf(servers.map(({ facts }) => facts.data));
  const membership = {
    live: observation.nodes !== undefined && (datastore !== 'etcd' || voter !== undefined),
    members: (voter ?? servers.find(({ health }) => health?.members))?.health?.members ?? [],
    nodes: observation.nodes ?? [],
  };
  // Where nothing marks a server and none exists, the first host becomes one.
  const unmarked = servers.length === 0 && settings.hosts.every(({ role }) => role !== 'server');
  const firstServer = unmarked ? settings.hosts.find(({ role, wanted }) => role === undefined && wanted) : undefined;
  const seen = settings.hosts.map((host) =>
    hostView(host, observation.hosts.get(host.name), membership, {
      rival: rivals.has(host.name),
      role: host === firstServer ? 'server' : 'agent',
      vip: settings.registrationAddress,
    }),
  );
  const hosts = seen.map((host) => withoutBorrowedName(host, seen));
  const token = hosts
    .map(({ state, facts }) => (state === 'member' ? facts?.data.token : undefined))
    .find((token) => /^K10[0-9a-f]{64}::server:./.test(token ?? ''));
  return {
    ...membership,
    hosts,
    datastore,
    token,
    leaderId: voter?.health?.leaderId,
    answering: observation.answering,
  };
}

/** A host that has a member's name and none of its data is not that member. */
function withoutBorrowedName(host: HostView, hosts: readonly HostView[]): HostView {
  const owner = hosts.find((other) => other !== host && belongs(other) && other.nodeName === host.nodeName);
  const unclaimed = { role: host.wantedRole, member: undefined, node: undefined };
  if (host.state === 'unknown' && owner?.facts) return { ...host, ...unclaimed };
  if (host.state !== 'reimaged' || !owner) return host;
  return { ...host, ...unclaimed, state: host.facts?.data.ca ? 'half-joined' : 'empty' };
}

function datastoreOf(servers: readonly DataFacts[]): ClusterView['datastore'] {
  if (servers.length === 0) return undefined;
  return servers.some(({ wal }) => wal) ? 'etcd' : servers.some(({ external }) => external) ? 'external' : 'sqlite';
}

function hostView(
  settings: HostSettings,
  seen: HostObservation | undefined,
  cluster: Membership,
  given: Given,
): HostView {
  const { facts, health, problem } = { facts: undefined, health: undefined, problem: undefined, ...seen };
  const installed = facts !== undefined && holdsCluster(facts) && !given.rival;
  const { nodeName, address, joinsAs, member, node } = identify(settings, facts, installed, cluster, given);
  const state = !facts ? 'unknown' : given.rival ? 'rival' : stateOf(facts, member, Boolean(node), cluster.live);
  const installedServer = installed && (holdsDatastore(facts.data) || joinedAsControlPlane(facts));
  const heldRole = member || installedServer ? 'server' : installed || node ? 'agent' : undefined;
  const wantedRole = settings.role ?? heldRole ?? facts?.role ?? given.role;
  const wantedPart =
    wantedRole === 'server' ? onlyPartIn({ ...wantedConfig(settings, 'server'), ...facts?.userDropIns }) : undefined;
  const role = state === 'member' || member ? (heldRole ?? wantedRole) : wantedRole;
  const part = facts && state === 'member' ? onlyPartIn(facts.config) : wantedPart;
  const only = role === 'agent' || (part === 'control-plane' && (member?.name || facts?.data.wal)) ? undefined : part;
  const voting = state === 'member' && health?.voting === true;
  const answers = only === 'etcd' || health?.apiReady === true;
  const serves = role === 'agent' ? Boolean(node) : answers && (voting || !facts?.data.wal);
  const healthy = state === 'member' && facts?.service.state === 'active' && serves;
  const { name } = settings;
  return {
    name,
    settings,
    state,
    facts,
    health,
    problem,
    role,
    wantedRole,
    only,
    nodeName,
    address,
    joinsAs: { ...joinsAs, only: wantedPart },
    member,
    node,
    voting,
    healthy,
  };
}

/** The name and the address by which the cluster knows the host, or will know it. Names match whole or not at all. */
function identify(
  settings: HostSettings,
  facts: HostFacts | undefined,
  installed: boolean,
  cluster: Membership,
  given: Given,
) {
  const startsAs = (config: JsonObject, network?: string) => ({
    nodeName: (textSetting(config, 'node-name') ?? facts?.hostname ?? settings.name).toLowerCase(),
    address: canonical(
      (facts ? nodeAddress(facts, config, network, given.vip) : nodeIpIn(config)) ?? settings.sshAddress,
    ),
  });
  const wanted = { ...wantedConfig(settings, settings.role ?? given.role), ...facts?.userDropIns };
  const joinsAs = startsAs(wanted, settings.network);
  const { nodeName: called, address: ownAddress } = facts && installed ? startsAs(facts.config) : joinsAs;
  const byId = cluster.members.find(({ id }) => installed && id === facts?.data.wal?.memberId);
  const named = (name: string) => cluster.nodes.find((node) => node.name === name);
  // A host that cannot be asked its name, or that has been renamed since it joined, is still known by its address.
  const byAddress = cluster.nodes.filter(({ addresses }) => (!facts || installed) && addresses.includes(ownAddress));
  const memberName = byId?.name || (installed ? facts?.data.wal?.memberName : undefined);
  const known = memberName
    ? nodeNameOf({ name: memberName })
    : (named(called) ?? (byAddress.length === 1 ? byAddress[0] : undefined))?.name;
  const nodeName = known ?? called;
  const member =
    byId ?? cluster.members.find((each) => (each.name ? nodeNameOf(each) === nodeName : each.address === ownAddress));
  return { nodeName, joinsAs, member, node: named(nodeName), address: byId?.address ?? ownAddress };
}

/** A server that has lost its datastore may keep its kubelet's certificate, which alone makes it no member. */
function holdsCluster(facts: HostFacts): boolean {
  const { data, role } = facts;
  return (
    holdsDatastore(data) ||
    joinedAsControlPlane(facts) ||
    (data.admitted && role !== 'server' && data.token === undefined)
  );
}

function stateOf(facts: HostFacts, member: Member | undefined, hasNode: boolean, live: boolean): HostState {
  const { wal, tombstone, ca } = facts.data;
  if (tombstone || (wal && live && member?.id !== wal.memberId)) return 'removed';
  if (holdsCluster(facts) && !(member?.name && joinedAsControlPlane(facts))) return 'member';
  if (member || hasNode) return 'reimaged';
  return ca ? 'half-joined' : 'empty';
}

/** k3s names a member after its Node, with eight random hex digits. */
export const nodeNameOf = (member: Pick<Member, 'name'>) => member.name.replace(/-[0-9a-f]{8}$/, '');

/** Whether a name, an IP address or a URL is the host's own. */
export function isAddressOf(host: HostView, addressOrUrl: string | undefined): boolean {
  if (addressOrUrl === undefined) return false;
  const address = canonical(addressOrUrl.includes('://') ? addressIn(addressOrUrl) : addressOrUrl);
  // Not every address on its interfaces: a VIP is among those while the host holds it.
  const qualified = isIP(address) === 0 && address.startsWith(`${host.nodeName}.`);
  return (
    qualified || [host.address, host.nodeName, host.name, host.settings.sshAddress].map(canonical).includes(address)
  );
}

/** Whether the Node was registered from this machine. */
export const ownsNode = ({ facts, node }: HostView) =>
  node?.addresses.some((address) => facts && hasAddress(facts, address));

/** The host as it will be known once it has joined. */
export const asJoined = (host: HostView): HostView => ({
  ...host,
  ...host.joinsAs,
  role: host.wantedRole,
  healthy: false,
});

/** A host that cannot be asked its name may have run under several, and left a Node under each. */
export function nodesOf({ hosts, nodes, members }: ClusterView, { nodeName, address, facts }: HostView): string[] {
  const claimed = new Set([...hosts.map((host) => host.nodeName), ...members.map(nodeNameOf)]);
  const others = nodes.filter(({ name, addresses }) => !facts && !claimed.has(name) && addresses.includes(address));
  return [...others.map(({ name }) => name), nodeName];
}

export const isServer = (host: HostView) => host.role === 'server';

/** Its Node has been deleted under it. That of an etcd member takes the member with it. */
export const lacksNode = ({ node, facts }: HostView) => !node && !facts?.data.wal;

export const isSilent = ({ node }: HostView) => node?.ready === false && /stopped posting/.test(node.reason);

/** An agent that runs and is not heard from. It may hold on to a server that has moved, until it is restarted. */
export const isAdrift = (host: HostView) => !isServer(host) && isSilent(host);

export const isRival = (host: HostView) => host.state === 'rival';

export const isRunning = (service: { state: string } | undefined) =>
  service !== undefined && service.state !== 'inactive' && service.state !== 'failed';

/** Part of the cluster as far as anyone can tell: a host that cannot be read counts if the cluster lists it. */
export const belongs = (host: HostView) =>
  host.state === 'member' || (host.state === 'unknown' && Boolean(host.member || host.node));

/** It cannot be read, but the cluster is sure that it is none of its nodes. */
export const isOutside = (view: ClusterView, host: HostView) => view.live && !host.facts && !belongs(host);

export const namesOf = (hosts: readonly HostView[]) => hosts.map(({ name }) => name);
