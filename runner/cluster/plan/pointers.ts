import { httpsUrl } from '../address.ts';
import { portIn, wantedConfig } from '../files/config.ts';
import type { ClusterView, HostView, Pointer } from '../model.ts';
import { isAddressOf, isServer } from '../view.ts';
import { departing, type Intent } from './request.ts';
import { type Succession, stayingServers } from './succession.ts';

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
  a.server === b.server && Boolean(a.fixed) === Boolean(b.fixed) && a.primary?.since === b.primary?.since;

/**
 * Where each host is to find the cluster. While there are two servers or more, each names another, the primary too:
 * `server` beats `cluster-init`, so one that loses its data waits for its peer and founds nothing.
 */
export function pointersOf(
  view: ClusterView,
  intent: Intent,
  { primary, former, claim }: Succession,
  registrationAddress: string | undefined,
): Pointers {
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
    // A lone server names the first joiner before that starts, so that it is never one of two without an address.
    const target = others[0] ?? newcomer;
    return target ? urlOf(target) : current.server;
  }

  const pointers: Pointers = { joining: new Map(), first: new Map(), last: new Map() };
  for (const host of intent.joining) {
    pointers.joining.set(host.name, host.wantedRole === 'server' ? { server: addressFor(host, {}) } : forAgent({}));
  }
  const members = view.hosts.filter(({ state }) => state === 'member');
  for (const host of members.toSorted((a, b) => Number(b === primary) - Number(a === primary))) {
    const current = host.facts?.pointer ?? {};
    // Of a leaver's address nobody asks again, but it must not go on claiming to be the primary.
    if (gone.includes(host) && !current.primary) continue;
    const wanted = isServer(host)
      ? { server: addressFor(host, current), primary: host === primary ? claim : undefined }
      : forAgent(current);
    if (!same(current, wanted)) pointers.first.set(host.name, wanted);
    const alone = staying.length === 1 && host === staying[0] && !newcomer;
    const strangers = view.members.some(({ id }) => ![host, ...gone].some(({ member }) => member?.id === id));
    if (alone && !strangers && wanted.server) pointers.last.set(host.name, { primary: wanted.primary });
  }
  return pointers;
}
