import { endCommand, strangersIn } from '../guards/quorum.ts';
import type { Claim, ClusterView, HostView, Refusal } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { hasDatastore } from '../split-roles.ts';
import { asJoined, belongs, isServer, namesOf } from '../view.ts';
import { departing, type Intent, type Request } from './request.ts';

export interface Succession {
  /** The primary once the run is over. */
  primary: HostView | undefined;
  /** The one before, if the role changes hands. */
  former?: HostView | undefined;
  /** What the primary is to hold; undefined with SQLite, and where the primary cannot be read. */
  claim: Claim | undefined;
}

export function stayingServers(view: ClusterView, intent: Intent): HostView[] {
  // A silent host that has only a Node may be an agent, whatever the inventory says, unless servers need no member.
  const isProved = ({ facts, member, only }: HostView) =>
    facts || member || only === 'control-plane' || view.datastore === 'external';
  return view.hosts.filter(
    (host) => isServer(host) && belongs(host) && isProved(host) && !departing(intent).includes(host),
  );
}

/** Who is to be the primary. It is never removed without a hand-off that the user asked for. */
export function successionOf(view: ClusterView, intent: Intent, request: Request): Succession | Refusal {
  const { operation, settings } = request;
  const current = primaryOf(view);
  if (!current) return { primary: undefined, claim: undefined };
  const heirs = stayingServers(view, intent)
    .filter((host) => hasDatastore(host) && host.healthy && host !== current)
    .sort((a, b) => Number(b.settings.wanted) - Number(a.settings.wanted));
  const leaves = belongs(current) && departing(intent).includes(current);
  const onlyAdds = operation === 'install' || operation === 'extend';
  const named = settings.handoff === 'auto' || (onlyAdds && !leaves) ? undefined : settings.handoff;
  // Unless someone asks, nobody takes the role while a server that the inventory leaves out may hold it.
  const mayClaim = Boolean(named) || leaves || operation === 'handoff' || strangersIn(view).length === 0;

  const moves =
    leaves ||
    // Reimaged: it has nothing left to hand off.
    !belongs(current) ||
    (named ? named !== current.name : operation === 'handoff' && !hasJustTakenOver(view, current));
  if (!moves) {
    const holds = view.datastore !== 'sqlite' && current.state === 'member';
    const vacancy = mayClaim ? { since: request.now } : undefined;
    return { primary: current, claim: holds ? (current.facts?.pointer.primary ?? vacancy) : undefined };
  }

  // Nothing forces a hand-off that is only asked for, so it does not go to a server that is to leave.
  const [firstHeir] = heirs.filter((host) => host.settings.wanted || named || leaves || !belongs(current));
  if (!firstHeir) return noHeir(current, intent, request);
  const refusal =
    settings.handoff === undefined && leaves ? guardPrimary(view, current, request, firstHeir) : undefined;
  if (refusal) return refusal;
  const heir = named ? heirs.find(({ name }) => name === named) : firstHeir;
  if (!heir) return unfitHeir(named, heirs, request);
  if (!mayClaim) return { primary: heir, claim: undefined };
  const since = Math.max(request.now, (current.facts?.pointer.primary?.since ?? 0) + 1);
  return { primary: heir, former: current, claim: { since, from: idOf(current) } };
}

/** With an external datastore there are no members. */
const idOf = ({ member, nodeName }: HostView) => member?.id ?? nodeName;

/** Makes a second `handoff.yml` change nothing: the server that handed off has yet to be removed. */
function hasJustTakenOver(view: ClusterView, primary: HostView): boolean {
  const from = primary.facts?.pointer.primary?.from;
  const ids = [
    ...view.members.map(({ id }) => id),
    ...view.hosts.filter((host) => isServer(host) && belongs(host)).map(idOf),
  ];
  return primary.healthy && primary.settings.wanted && from !== undefined && ids.includes(from);
}

export function guardPrimary(
  view: ClusterView,
  primary: HostView,
  { commands }: Request,
  heir?: HostView,
): Refusal | undefined {
  if (!belongs(primary) || primaryOf(view) !== primary) return undefined;
  const handoff = commands.shipped('handoff', undefined, { k3s_handoff: heir?.name ?? 'auto' });
  return {
    cause: `${primary.name} is the primary (cluster-init) server, so it cannot be removed until it is handed off.`,
    remedy: `Hand off, then run this again. Or add -e k3s_handoff=auto to do both in one run.\n${handoff}`,
  };
}

function noHeir(primary: HostView, intent: Intent, { commands }: Request): Refusal {
  const cause = `${primary.name} is the primary, and no other healthy server stays to take over.`;
  const newcomers = namesOf(
    intent.joining.filter((host) => hasDatastore(asJoined(host)) && host !== primary && !belongs(host)),
  );
  return newcomers.length > 0
    ? { cause, remedy: `Add the new server first, then run this again:\n${commands.mend(newcomers)}` }
    : { cause, remedy: `Add or mend another server first. To end the whole cluster instead:\n${endCommand(commands)}` };
}

function unfitHeir(named: string | undefined, heirs: readonly HostView[], { settings }: Request): Refusal {
  return {
    cause: `${named} cannot become the primary: it is not a healthy server that holds the data and stays in ${settings.name}.`,
    remedy: `Set k3s_handoff to one of: ${namesOf(heirs).join(', ')}, auto.`,
  };
}
