import { httpsUrl } from '../address.ts';
import { KUBE_VIP_MANIFEST, setupPaths } from '../distributions/paths.ts';
import { asList, nodeIpIn, portIn, wantedConfig } from '../files/config.ts';
import { withoutJoinSettings } from '../files/foreign-unit.ts';
import { strangersIn } from '../guards/quorum.ts';
import type { ClusterView, HostView, Pointer } from '../model.ts';
import type { ClusterSettings } from '../settings.ts';
import { hasApi, hasDatastore } from '../split-roles.ts';
import { asJoined, isAddressOf, isAdrift, isServer } from '../view.ts';
import { departing, type Intent, type Request } from './request.ts';
import { type Succession, stayingServers } from './succession.ts';
import { needsFiles, needsRestart } from './upkeep.ts';

export interface Pointers {
  /** For the hosts that join. */
  joining: Map<string, Pointer>;
  /** Members to repoint before any server joins or leaves. A new primary comes first. */
  first: Map<string, Pointer>;
  /** The server that is left alone, once the others have gone, and agents that move to a new kube-vip. */
  last: Map<string, Pointer>;
}

function portOf(server: HostView): number {
  return portIn(
    server.state === 'member' && server.facts ? server.facts.config : wantedConfig(server.settings, 'server'),
  );
}

const urlOf = (server: HostView) => httpsUrl(server.address, portOf(server));

export const registrationUrl = (address: string, server: HostView) => httpsUrl(address, portOf(server));

const same = (a: Pointer, b: Pointer) =>
  a.server === b.server &&
  a.nodeIp === b.nodeIp &&
  Boolean(a.fixed) === Boolean(b.fixed) &&
  a.primary?.since === b.primary?.since;

const setsNodeIp = ({ settings, wantedRole, facts }: HostView) =>
  nodeIpIn({ ...wantedConfig(settings, wantedRole), ...facts?.userDropIns }) !== undefined;

/**
 * etcd knows a member by its address, which k3s would otherwise detect anew at each start. Other nodes may move, and
 * with two address families one address is not enough, so those are pinned only if the user has chosen a network.
 */
export function pinFor(host: HostView, etcd: boolean): string | undefined {
  const oneFamily = !asList(host.settings.serverConfig['cluster-cidr']).join().includes(':');
  const pins = host.settings.network !== undefined || (etcd && hasDatastore(asJoined(host)) && oneFamily);
  return pins && !setsNodeIp(host) ? host.joinsAs.address : undefined;
}

/** Unless the config names one itself. */
export const takesAgentToken = ({ settings, wantedRole }: HostView) =>
  wantedRole === 'server' &&
  !Object.keys(wantedConfig(settings, 'server')).some((key) => key.startsWith('agent-token'));

/** Another installer's join address that is no host's own must be a load balancer's. */
function pointerOn({ facts }: HostView, view: ClusterView): Pointer {
  const pointer = facts?.pointer ?? {};
  const balanced =
    !facts?.files.join && pointer.server && !view.hosts.some((host) => isAddressOf(host, pointer.server));
  return balanced ? { ...pointer, fixed: true } : pointer;
}

/** Nothing answers at the address until a running cluster has got kube-vip, and any server may come to hold it. */
function serversWithoutKubeVip(view: ClusterView, { kubeVip, distribution }: ClusterSettings): HostView[] {
  const servers = view.hosts.filter((host) => isServer(host) && host.state === 'member' && host.facts?.data.ca);
  const hasIt = ({ facts }: HostView) =>
    facts?.texts.get(setupPaths(distribution).fileList)?.includes(KUBE_VIP_MANIFEST);
  return kubeVip ? servers.filter((server) => !hasIt(server)) : [];
}

const hasAgentToken = (servers: readonly HostView[]) =>
  servers.some(({ facts }) => facts?.agentToken || facts?.pointer.agentToken);

/** A server without etcd needs its peer at every start. */
export function firstApiPointer(view: ClusterView, host: HostView): Pointer {
  const peers = view.hosts.filter((peer) => hasDatastore(peer) && peer.healthy);
  const own =
    host.state === 'member'
      ? pointerOn(host, view)
      : { nodeIp: pinFor(host, true), agentToken: hasAgentToken(peers) && takesAgentToken(host) };
  const stands = own.fixed || peers.some((peer) => isAddressOf(peer, own.server));
  return stands ? own : { ...own, server: peers[0] && urlOf(peers[0]) };
}

/**
 * Where each host is to find the cluster. While there are two servers or more, each names another, the primary too:
 * `server` beats `cluster-init`, so one that loses its data waits for its peer and founds nothing.
 */
export function pointersOf(
  view: ClusterView,
  intent: Intent,
  { primary, former, claim }: Succession,
  request: Request,
): Pointers {
  const { registrationAddress } = request.settings;
  const unready = serversWithoutKubeVip(view, request.settings);
  const gone = departing(intent);
  const staying = stayingServers(view, intent);
  // The primary first, and a former one last, since it is about to be taken out.
  const rank = (server: HostView) => Number(server !== primary) + Number(server === former) + (server.healthy ? 0 : 3);
  const targets = staying.toSorted((a, b) => rank(a) - rank(b));
  const newcomers = intent.joining.map(asJoined);
  const apiServer = targets.find(hasApi) ?? newcomers.find(hasApi);
  const balanced = registrationAddress &&
    apiServer && { server: registrationUrl(registrationAddress, apiServer), fixed: true };

  function forAgent(agent: HostView, current: Pointer): Pointer {
    if (balanced && unready.length === 0) return balanced;
    if (current.fixed && !gone.some((host) => isAddressOf(host, current.server))) return current;
    return { server: addressFor(agent, current) };
  }

  function addressFor(host: HostView, current: Pointer): string | undefined {
    const self = (intent.joining.includes(host) ? host.wantedRole : host.role) === 'server' ? host : undefined;
    // Without data of its own it needs its server to start, and an agent's list of the others may have been dropped.
    const starts = intent.keeping.includes(host) && (!host.healthy || isAdrift(host) || needsRestart(host, request));
    const dependent = self ? self.only === 'control-plane' : starts;
    const suits = self ? hasDatastore : hasApi;
    const others = targets.filter((server) => server !== self && suits(server));
    // An agent forgets the other servers' addresses when its own changes, so a good one is left alone.
    const isGood = (server: HostView) => server !== former && (server.healthy || !dependent);
    if (others.some((server) => isGood(server) && isAddressOf(server, current.server))) return current.server;
    // A server's peer may be one that the inventory leaves out.
    const unlisted = self ? strangersIn(view).map(({ address }) => httpsUrl(address, portOf(self))) : [];
    if (current.server && unlisted.includes(current.server)) return current.server;
    // A lone server names the first joiner before that starts, so that it is never one of two without an address.
    const target = others[0] ?? newcomers.find(suits);
    // Until the leaver has left there are two, and each needs an address.
    const leaver = self && gone.find((host) => host !== self && host.member);
    return target ? urlOf(target) : (unlisted[0] ?? current.server ?? (leaver && urlOf(leaver)));
  }

  const pointers: Pointers = { joining: new Map(), first: new Map(), last: new Map() };
  for (const host of intent.joining) {
    const pointer = host.wantedRole === 'server' ? { server: addressFor(host, {}) } : forAgent(host, {});
    pointers.joining.set(host.name, {
      ...pointer,
      nodeIp: pinFor(host, view.datastore === 'etcd'),
      agentToken: hasAgentToken(staying) && takesAgentToken(host),
    });
  }
  const members = view.hosts.filter(({ state }) => state === 'member');
  for (const host of members.toSorted((a, b) => Number(b === primary) - Number(a === primary))) {
    const current = pointerOn(host, view);
    // Of a leaver's address nobody asks again, but it must not go on claiming to be the primary.
    if (gone.includes(host) && !current.primary) continue;
    const nodeIp = needsFiles(host, request) && setsNodeIp(host) ? undefined : current.nodeIp;
    const wanted = isServer(host)
      ? {
          ...current,
          server: current.fixed ? current.server : addressFor(host, current),
          primary: host === primary ? claim : undefined,
          nodeIp,
        }
      : { ...forAgent(host, current), nodeIp };
    // An adopted server gets the drop-in even if its address is good, and with it the guard in its unit. Any host
    // does before it is taken over, since its new unit and config hold no address.
    const foreignSay =
      (host.member || host.facts?.files.join || needsFiles(host, request)) &&
      host.facts &&
      withoutJoinSettings(request.settings.distribution, host.facts).length > 0;
    if (foreignSay || !same(current, wanted)) pointers.first.set(host.name, wanted);
    const alone =
      staying.includes(host) && [...staying, ...newcomers].every((each) => hasDatastore(each) === (each === host));
    const strangers = view.members.some(({ id }) => ![host, ...gone].some(({ member }) => member?.id === id));
    if (alone && !strangers && wanted.server) pointers.last.set(host.name, { ...wanted, server: undefined });
  }
  // By the end of the run kube-vip is deployed, and every server's certificate has its address.
  if (
    balanced &&
    unready.length > 0 &&
    unready.every((server) => gone.includes(server) || needsFiles(server, request))
  ) {
    for (const agent of [...members.filter((host) => !gone.includes(host)), ...newcomers].filter(
      (host) => !isServer(host),
    )) {
      const { nodeIp } = pointers.joining.get(agent.name) ?? pointers.first.get(agent.name) ?? pointerOn(agent, view);
      pointers.last.set(agent.name, { ...balanced, nodeIp });
    }
  }
  return pointers;
}
