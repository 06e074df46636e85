import { addressIn } from './address.ts';
import { nodeIpIn, textSetting, wantedConfig } from './files/config.ts';
import { holdsDatastore, rivalsAmong } from './identity.ts';
import type {
  ClusterSettings,
  ClusterView,
  HostFacts,
  HostObservation,
  HostSettings,
  HostState,
  HostView,
  Member,
  Observation,
  Role,
} from './model.ts';

type Membership = Pick<ClusterView, 'live' | 'members' | 'nodes'>;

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
  const datastore = servers.length === 0 ? undefined : servers.some(({ facts }) => facts.data.wal) ? 'etcd' : 'sqlite';
  const membership = {
    live: observation.nodes !== undefined && (datastore === 'sqlite' || voter !== undefined),
    members: (voter ?? servers.find(({ health }) => health?.members))?.health?.members ?? [],
    nodes: observation.nodes ?? [],
  };
  // Where nothing marks a server and none exists, the first host becomes one.
  const unmarked = servers.length === 0 && settings.hosts.every(({ role }) => role !== 'server');
  const firstServer = unmarked ? settings.hosts.find(({ role, wanted }) => role === undefined && wanted) : undefined;
  const hosts = settings.hosts.map((host) => {
    const seen = observation.hosts.get(host.name) ?? { problem: 'It was not read.' };
    return hostView(host, seen, membership, {
      rival: rivals.has(host.name),
      role: host === firstServer ? 'server' : 'agent',
    });
  });
  const token = hosts.find(({ state, facts }) => state === 'member' && facts?.data.token)?.facts?.data.token;
  return { ...membership, hosts, datastore, token, leaderId: voter?.health?.leaderId };
}

function hostView(
  settings: HostSettings,
  seen: HostObservation,
  cluster: Membership,
  given: { rival: boolean; role: Role },
): HostView {
  const { facts, health, problem } = { facts: undefined, health: undefined, problem: undefined, ...seen };
  const installed = facts !== undefined && holdsCluster(facts) && !given.rival;
  const config = installed ? facts.config : wantedConfig(settings, settings.role ?? given.role);
  const ownAddress = nodeIpIn(config) ?? facts?.routeAddress ?? settings.sshAddress;
  // A host that cannot be asked its name may still be known by its address.
  const byAddress = facts ? undefined : cluster.nodes.find(({ addresses }) => addresses.includes(ownAddress))?.name;
  const nodeName = (textSetting(config, 'node-name') ?? facts?.hostname ?? byAddress ?? settings.name).toLowerCase();
  const node = cluster.nodes.find(({ name }) => name === nodeName);
  const member =
    cluster.members.find(({ id }) => installed && id === facts.data.wal?.memberId) ??
    cluster.members.find((member) => (member.name ? nodeNameOf(member) === nodeName : member.address === ownAddress));

  const state = !facts ? 'unknown' : given.rival ? 'rival' : stateOf(facts, member, Boolean(node), cluster.live);
  const heldRole =
    member || (installed && holdsDatastore(facts.data)) ? 'server' : installed || node ? 'agent' : undefined;
  const wantedRole = settings.role ?? heldRole ?? facts?.role ?? given.role;
  const role = state === 'member' || member ? (heldRole ?? wantedRole) : wantedRole;
  const voting = state === 'member' && health?.voting === true;
  const serves = role === 'agent' ? Boolean(node) : health?.apiReady === true && (voting || !facts?.data.wal);
  return {
    name: settings.name,
    settings,
    state,
    facts,
    problem,
    role,
    wantedRole,
    nodeName,
    address: state === 'member' && member ? member.address : ownAddress,
    member,
    node,
    voting,
    healthy: state === 'member' && facts?.service.state === 'active' && serves,
  };
}

/** A server that has lost its datastore may keep its kubelet's certificate, which alone makes it no member. */
function holdsCluster({ data, role }: HostFacts): boolean {
  return holdsDatastore(data) || (data.admitted && role !== 'server' && data.token === undefined);
}

function stateOf(facts: HostFacts, member: Member | undefined, hasNode: boolean, live: boolean): HostState {
  const { wal, tombstone, ca } = facts.data;
  if (tombstone || (wal && live && member?.id !== wal.memberId)) return 'removed';
  if (holdsCluster(facts)) return 'member';
  if (member || hasNode) return 'reimaged';
  return ca ? 'half-joined' : 'empty';
}

/** k3s names a member after its Node, with eight random hex digits. */
export const nodeNameOf = (member: Member) => member.name.replace(/-[0-9a-f]{8}$/, '');

/** Whether a name, an IP address or a URL is the host's own. */
export function isAddressOf(host: HostView, addressOrUrl: string | undefined): boolean {
  if (addressOrUrl === undefined) return false;
  const address = (addressOrUrl.includes('://') ? addressIn(addressOrUrl) : addressOrUrl).toLowerCase();
  // Not every address on its interfaces: a VIP is among those while the host holds it.
  return [host.address, host.nodeName, host.name, host.settings.sshAddress].includes(address);
}

export const isServer = (host: HostView) => host.role === 'server';

/** Part of the cluster as far as anyone can tell: a host that cannot be read counts if the cluster lists it. */
export const belongs = (host: HostView) =>
  host.state === 'member' || (host.state === 'unknown' && Boolean(host.member || host.node));

export const namesOf = (hosts: readonly HostView[]) => hosts.map(({ name }) => name);
