import { httpsUrl } from '../address.ts';
import { KUBE_VIP_MANIFEST, setupPaths } from '../distributions/paths.ts';
import { asList, nodeIpIn, portIn, wantedConfig } from '../files/config.ts';
import { withoutJoinSettings } from '../files/foreign-unit.ts';
import { strangersIn } from '../guards/quorum.ts';
import type { ClusterSettings, ClusterView, HostView, Pointer } from '../model.ts';
import { asJoined, isAddressOf, isServer } from '../view.ts';
import { departing, type Intent, type Request } from './request.ts';
import { type Succession, stayingServers } from './succession.ts';
import { needsFiles } from './upkeep.ts';

export interface Pointers {
  /** For the hosts that join. */
  joining: Map<string, Pointer>;
  /** Members to repoint before any server joins or leaves. A new primary comes first. */
  first: Map<string, Pointer>;
  /** The server that is left alone, once the others have gone. */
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
  const pins = host.settings.network !== undefined || (etcd && host.wantedRole === 'server' && oneFamily);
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

/** Nothing answers at the address until a running cluster has got kube-vip, so its agents move in the run after. */
function awaitsKubeVip(view: ClusterView, { kubeVip, distribution }: ClusterSettings): boolean {
  const servers = view.hosts.filter((host) => isServer(host) && host.state === 'member' && host.facts?.data.ca);
  const hasIt = ({ facts }: HostView) =>
    facts?.texts.get(setupPaths(distribution).fileList)?.includes(KUBE_VIP_MANIFEST);
  return kubeVip === true && servers.length > 0 && !servers.some(hasIt);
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
  const registrationAddress = awaitsKubeVip(view, request.settings) ? undefined : request.settings.registrationAddress;
  const gone = departing(intent);
  const staying = stayingServers(view, intent);
  // The primary first, and a former one last, since it is about to be taken out.
  const rank = (server: HostView) => Number(server !== primary) + Number(server === former) + (server.healthy ? 0 : 3);
  const targets = staying.toSorted((a, b) => rank(a) - rank(b));
  const newcomer = intent.joining.find(({ wantedRole }) => wantedRole === 'server');

  function forAgent(current: Pointer): Pointer {
    const [server] = targets;
    if (registrationAddress && server) return { server: registrationUrl(registrationAddress, server), fixed: true };
    if (current.fixed && !gone.some((host) => isAddressOf(host, current.server))) return current;
    return { server: addressFor(undefined, current) };
  }

  function addressFor(self: HostView | undefined, current: Pointer): string | undefined {
    const others = targets.filter((server) => server !== self);
    // An agent forgets the other servers' addresses when its own changes, so a good one is left alone.
    if (others.some((server) => server !== former && isAddressOf(server, current.server))) return current.server;
    // A server's peer may be one that the inventory leaves out.
    const unlisted = self ? strangersIn(view).map(({ address }) => httpsUrl(address, portOf(self))) : [];
    if (current.server && unlisted.includes(current.server)) return current.server;
    // A lone server names the first joiner before that starts, so that it is never one of two without an address.
    const target = others[0] ?? (newcomer && asJoined(newcomer));
    // Until the leaver has left there are two, and each needs an address.
    const leaver = self && gone.find((host) => host !== self && host.member);
    return target ? urlOf(target) : (unlisted[0] ?? current.server ?? (leaver && urlOf(leaver)));
  }

  const hasAgentToken = staying.some(({ facts }) => facts?.agentToken || facts?.pointer.agentToken);
  const pointers: Pointers = { joining: new Map(), first: new Map(), last: new Map() };
  for (const host of intent.joining) {
    const pointer = host.wantedRole === 'server' ? { server: addressFor(host, {}) } : forAgent({});
    pointers.joining.set(host.name, {
      ...pointer,
      nodeIp: pinFor(host, view.datastore === 'etcd'),
      agentToken: hasAgentToken && takesAgentToken(host),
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
      : { ...forAgent(current), nodeIp };
    // An adopted server gets the drop-in even if its address is good, and with it the guard in its unit.
    const foreignSay =
      (host.member || host.facts?.files.join) &&
      host.facts &&
      withoutJoinSettings(request.settings.distribution, host.facts).length > 0;
    if (foreignSay || !same(current, wanted)) pointers.first.set(host.name, wanted);
    const alone = staying.length === 1 && host === staying[0] && !newcomer;
    const strangers = view.members.some(({ id }) => ![host, ...gone].some(({ member }) => member?.id === id));
    if (alone && !strangers && wanted.server) pointers.last.set(host.name, { ...wanted, server: undefined });
  }
  return pointers;
}
