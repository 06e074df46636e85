import { addressIn } from '../address.ts';
import { problemsOf } from '../guards/founding.ts';
import { endCommand, quorumOf, remedyForStrangers, strangersIn, votersOf } from '../guards/quorum.ts';
import type { ClusterView, HostView, KubeNode, Member, Refusal } from '../model.ts';
import { hasDatastore } from '../split-roles.ts';
import { isAddressOf, isRival, isRunning, isServer, namesOf, nodeNameOf } from '../view.ts';
import type { Intent, Request } from './request.ts';

/* Servers that hold data and do not serve are started, all at once, before anything else is decided. */

const isUp = ({ facts }: HostView) => isRunning(facts?.service);

export function serversToStart(view: ClusterView, intent: Intent): HostView[] {
  // Without a quorum every copy of the data is needed, even that of a server about to leave.
  const candidates = view.live ? intent.keeping : view.hosts;
  return candidates.filter((host) => hasDatastore(host) && host.state === 'member' && !host.healthy);
}

/**
 * With etcd silent, a server counts as a member if it has data, cannot be asked, or was set up as one. A reimaged one
 * looks like a new one, so with `anyServer` those count too.
 */
function presumedMember(view: ClusterView, host: HostView, anyServer: boolean): Member | undefined {
  if (view.members.length > 0 || view.datastore !== 'etcd' || !hasDatastore(host)) return host.member;
  const named = view.hosts.some(({ facts, state }) => state === 'member' && isAddressOf(host, facts?.pointer.server));
  const listed = host.state === 'member' || host.state === 'unknown' || named || host.facts?.role === 'server';
  if (!(listed || anyServer) || host.state === 'removed') return undefined;
  const id = host.facts?.data.wal?.memberId ?? host.name;
  return { id, name: host.nodeName, address: host.address, clientUrl: undefined, learner: false };
}

export function presumedNode({ nodeName, address }: HostView): KubeNode {
  return {
    name: nodeName,
    addresses: [address],
    ready: true,
    reason: '',
    unschedulable: false,
    cordonedByBaton: false,
    uninitialized: false,
    labels: [],
    taints: [],
  };
}

/** The cluster as it is likely to be once they run. A real run looks again then; check mode goes on from this. */
export function forecastStarted(view: ClusterView, starting: readonly HostView[], anyServer = false): ClusterView {
  const hosts = view.hosts.map((host): HostView => {
    const member = presumedMember(view, host, anyServer);
    const node = view.live || !(member || host.state === 'member') ? host.node : presumedNode(host);
    const started = starting.includes(host);
    const agentRuns = !isServer(host) && !view.live && host.state === 'member' && isUp(host);
    return {
      ...host,
      member,
      node,
      state: member && (host.state === 'empty' || host.state === 'half-joined') ? 'reimaged' : host.state,
      voting: host.voting || (started && view.datastore === 'etcd'),
      healthy: (host.healthy && (view.live || host.only !== 'control-plane')) || started || agentRuns,
    };
  });
  const members = view.members.length > 0 ? view.members : hosts.flatMap(({ member }) => member ?? []);
  return { ...view, hosts, members, live: true };
}

/** With etcd silent, only the join addresses tell of them. */
export function unlistedPeers(view: ClusterView): string[] {
  if (view.members.length > 0) return strangersIn(view).map((member) => nodeNameOf(member) || member.address);
  // Any of these may have had the address once.
  if (view.hosts.some((host) => hasDatastore(host) && host.state !== 'member')) return [];
  const named = view.hosts.flatMap(
    ({ state, facts }) => (state === 'member' && facts?.data.wal && facts.pointer.server) || [],
  );
  return [...new Set(named.filter((url) => !view.hosts.some((host) => isAddressOf(host, url))).map(addressIn))];
}

/** A server that Baton does not know of is not stopped, and could go on with the data that is being replaced. */
export function guardListed(view: ClusterView): Refusal | undefined {
  const unlisted = unlistedPeers(view);
  if (unlisted.length === 0) return undefined;
  return {
    cause: `The cluster ${view.live ? '' : 'does not answer, and '}has servers that are not in the inventory: ${unlisted.join(', ')}.`,
    remedy: remedyForStrangers(view, strangersIn(view)),
  };
}

/** Starting the servers that are left would not bring the cluster back. */
export function guardQuorum(view: ClusterView, starting: readonly HostView[], request: Request): Refusal | undefined {
  // With split roles, etcd can have its quorum while no API server runs.
  if (view.live || view.hosts.some(({ voting, only }) => voting && only === 'etcd')) return undefined;
  // If all that have data run and still find no quorum, it is the empty ones that they miss.
  const exhausted = starting.every(isUp) || request.operation === 'recover';
  const forecast = forecastStarted(view, starting, exhausted);
  const voters = votersOf(forecast).length;
  const able = forecast.hosts.filter(({ voting, member }) => voting && member && !member.learner).length;
  const unknown = forecast.hosts.filter(({ state, member }) => state === 'unknown' && member);
  // Stopped servers may know better than the forecast, which only starting them can show.
  const certain = view.members.length > 0 || unknown.length > 0 || exhausted;
  const wasReset = starting.length === 1 && starting[0]?.facts?.data.reset;
  // The count is a guess while etcd is silent. Servers that all run and still do not vote leave the user only this way.
  const needsWayOut = request.operation === 'recover' || view.hosts.some(isRival);
  const givenUp = needsWayOut && starting.every(isUp) && !view.hosts.some(({ voting }) => voting);
  const lost = view.datastore === 'etcd' && ((certain && able < quorumOf(voters)) || givenUp) && !wasReset;
  const unlisted = exhausted && starting.length > 0 && !wasReset ? guardListed(view) : undefined;
  if (unlisted) return unlisted;
  if (starting.length > 0 && !lost) return undefined;

  // A recovery needs an answer for every server, also one that has no vote.
  const silent = forecast.hosts.filter(
    (host) => unknown.includes(host) || (!host.facts && host.only === 'control-plane'),
  );
  const dead = silent.length > 0 && { k3s_dead: namesOf(silent).join(',') };
  const recover = request.commands.shipped('recover', undefined, { ...dead, k3s_confirm: 'destroy' });
  const cause = `The cluster does not answer: ${able} of its ${voters} server(s) can vote, and it takes ${quorumOf(voters)}.`;
  return {
    cause: cause + problemsOf(silent),
    remedy:
      starting.length > 0
        ? `Bring the other servers back. If their data is gone for good, go on from what is left:\n${recover}`
        : `Bring its servers back. If they are gone for good, take them out of the inventory and clear the rest:\n${endCommand(request.commands)}`,
  };
}

export function guardStartLimit(
  view: ClusterView,
  starting: readonly HostView[],
  request: Request,
): Refusal | undefined {
  const outside = starting.filter((host) => !host.settings.inLimit && !isUp(host));
  if (view.live || outside.length === 0) return undefined;
  const needed = view.hosts.filter(
    (host) => starting.includes(host) || (host.state === 'member' && host.only === 'control-plane'),
  );
  return {
    cause: `The cluster is not running, and its stopped servers are outside --limit: ${namesOf(outside).join(', ')}.`,
    remedy: `Start them, then run this again:\n${request.commands.shipped('extend', namesOf(needed))}`,
  };
}
