import { guardAllAnswered, guardFounding, isFounding } from '../guards/founding.ts';
import { doubtsAbout, guardTokenKnown } from '../guards/hosts.ts';
import { preflight } from '../guards/preflight.ts';
import {
  guardJoin,
  guardRemoval,
  guardRestart,
  remedyForStrangers,
  strangersIn,
  withoutMemberOf,
} from '../guards/quorum.ts';
import type { ClusterView, HostView, Pointer, Refusal } from '../model.ts';
import { isAdrift, isOutside, isRival, isRunning, isServer, namesOf, nodeNameOf } from '../view.ts';
import { type Pointers, pinFor, pointersOf } from './pointers.ts';
import { forecastRecovered, guardRecovery, type Recovery, recoveryOf } from './recovery.ts';
import { type Intent, intentOf, needsRestart, type Request, usesEtcd } from './request.ts';
import { forecastStarted, guardQuorum, guardStartLimit, serversToStart, unlistedPeers } from './startup.ts';
import { successionOf } from './succession.ts';

/** The hosts of each phase, in the order in which roles/k3s/tasks/apply.yml takes them. */
interface Phases {
  setAside: HostView[];
  reset: HostView[];
  start: HostView[];
  /** Needs no cluster: leftovers on a host that is in none, or every host when the cluster ends. */
  wipe: HostView[];
  found: HostView[];
  /** Dead, reimaged or to be replaced. */
  evict: HostView[];
  joinServers: HostView[];
  joinAgents: HostView[];
  updateServers: HostView[];
  updateAgents: HostView[];
  leave: HostView[];
  unreachable: HostView[];
}

export interface Plan extends Phases {
  /** The cluster that the plan was made for, after `start`. */
  view: ClusterView;
  pointers: Pointers;
  primary?: HostView | undefined;
  formerPrimary?: HostView | undefined;
  /** Members that are to get a new config or binary, and so a restart. */
  restart: HostView[];
  /** Data of a cluster is to be discarded, which the user has to confirm. */
  destroys: boolean;
  ends: boolean;
}

export type Verdict = { plan: Plan } | { refusals: Refusal[] };

type Findings = (Refusal | undefined)[];

function judge(plan: Plan, findings: Findings): Verdict {
  const refusals = new Map(findings.flatMap((refusal) => (refusal ? [[refusal.cause, refusal]] : [])));
  return refusals.size > 0 ? { refusals: [...refusals.values()] } : { plan };
}

function idle(view: ClusterView, { unreachable, leaving }: Intent): Plan {
  const wipe = leaving.filter(({ state }) => state === 'empty');
  const pointers = { joining: new Map(), first: new Map(), last: new Map() };
  const none = {
    start: [],
    found: [],
    evict: [],
    joinServers: [],
    joinAgents: [],
    updateServers: [],
    updateAgents: [],
  };
  return {
    ...none,
    setAside: [],
    reset: [],
    view,
    wipe,
    leave: [],
    unreachable,
    pointers,
    restart: [],
    destroys: false,
    ends: false,
  };
}

/** Pure: what to do to get from what was observed to what was asked, or why not. */
export function planFor(view: ClusterView, request: Request): Verdict {
  const intent = intentOf(request.operation, view);
  const doubts = doubtsAbout(view, intent, request);
  // The plan rests on the hosts being what they seem, so with doubts there is none to find fault with.
  const verdict = doubts.some(Boolean) ? { plan: idle(view, intent) } : planOperation(view, intent, request);
  const plan = 'plan' in verdict ? verdict.plan : idle(view, intent);
  const refusals = 'refusals' in verdict ? verdict.refusals.map((each) => pastRivals(each, view, request)) : [];
  return judge(plan, [...doubts, ...refusals, ...preflight(view, intent, request, plan.start)]);
}

/** The command that a refusal names would be refused in turn, as long as there are two clusters. */
function pastRivals(refusal: Refusal, view: ClusterView, { operation, commands }: Request): Refusal {
  const rivals = namesOf(view.hosts.filter(isRival));
  if (rivals.length === 0 || operation !== 'replace') return refusal;
  const discard = commands.shipped('uninstall', rivals, { k3s_confirm: 'destroy' });
  return { cause: refusal.cause, remedy: `Only discard the other cluster for now, then run this again:\n${discard}` };
}

/** Whether a real run would write anything on a host. */
export function hasWork({ pointers, unreachable: _, view: __, ...rest }: Plan): boolean {
  return (
    pointers.first.size + pointers.last.size > 0 ||
    Object.values(rest).some((hosts) => Array.isArray(hosts) && hosts.length > 0)
  );
}

function planOperation(view: ClusterView, intent: Intent, request: Request): Verdict {
  if (endsCluster(view, intent)) return planEnd(view, intent);
  if (view.datastore === undefined) return planFounding(view, intent, request);
  // A rival is no member, so it can go while the cluster is down. What the cluster remembers of it goes later.
  if (!view.live && request.operation === 'uninstall' && intent.leaving.some(isRival)) {
    return { plan: { ...idle(view, intent), wipe: intent.leaving, destroys: true } };
  }

  // One that votes and needs a restart anyway waits for its turn, since these all start at once.
  const start = serversToStart(view, intent).filter(
    (host) => !(view.live && host.voting && needsRestart(host, request)),
  );
  const lost = guardQuorum(view, start, request);
  const recovery =
    lost && request.operation === 'recover' && unlistedPeers(view).length === 0 ? recoveryOf(view, request) : undefined;
  if (recovery) return planRecovery(view, recovery, request);
  const unstartable = lost ?? guardStartLimit(view, start, request);
  if (unstartable) return { refusals: [unstartable] };
  return planAfterStart(start.length > 0 ? forecastStarted(view, start) : view, start, request);
}

function planAfterStart(started: ClusterView, start: HostView[], request: Request): Verdict {
  const verdict = planChanges(started, intentOf(request.operation, started), request);
  if ('refusals' in verdict) return verdict;
  // A server writes its token when it starts.
  const needsToken = start.length === 0 && Object.values(verdict.plan.pointers).some(({ size }) => size > 0);
  const updateServers = verdict.plan.updateServers.filter(({ name }) => !namesOf(start).includes(name));
  return judge({ ...verdict.plan, start, updateServers }, [needsToken ? guardTokenKnown(started) : undefined]);
}

function planRecovery(view: ClusterView, recovery: Recovery, request: Request): Verdict {
  const unsafe = guardRecovery(view, recovery, request);
  if (unsafe) return { refusals: [unsafe] };
  const { survivor, setAside } = recovery;
  const verdict = planAfterStart(forecastRecovered(view, recovery), [survivor], request);
  return 'plan' in verdict ? { plan: { ...verdict.plan, setAside, reset: [survivor], destroys: true } } : verdict;
}

function endsCluster(view: ClusterView, { leaving, joining, keeping }: Intent): boolean {
  const holders = view.hosts.filter((host) => host.state !== 'empty' && !isOutside(view, host));
  if (joining.length + keeping.length > 0) return false;
  if (!leaving.some(({ state }) => state !== 'empty' && state !== 'unknown')) return false;
  const mayHoldData = (host: HostView) => isServer(host) && !host.facts && !host.settings.dead;
  const orphaned = view.datastore === undefined && !holders.some(mayHoldData);
  return orphaned || holders.every((host) => leaving.includes(host));
}

function planEnd(view: ClusterView, intent: Intent): Verdict {
  const wipe = intent.leaving.filter(({ facts }) => facts);
  const strangers = strangersIn(view).map(nodeNameOf);
  const partial = {
    cause: `The cluster has servers that are not in the inventory: ${strangers.join(', ')}.`,
    remedy: remedyForStrangers(view, strangersIn(view)),
  };
  return judge({ ...idle(view, intent), wipe, destroys: true, ends: true }, [
    strangers.length > 0 ? partial : undefined,
  ]);
}

function planFounding(view: ClusterView, intent: Intent, request: Request): Verdict {
  const { settings, operation, commands } = request;
  const waiting = intent.joining.length > 0 || intent.keeping.length > 0 || operation === 'handoff';
  // A host that is called dead may still come back with a cluster, which matters only to a new one.
  const heard = view.hosts.filter(({ settings }) => waiting || !settings.dead);
  const unsure = waiting || intent.leaving.length > 0 ? guardAllAnswered({ ...view, hosts: heard }) : undefined;
  if (unsure || !waiting) return judge(idle(view, intent), [unsure]);

  const servers = intent.joining.filter(({ wantedRole }) => wantedRole === 'server');
  const founder = servers.find(isFounding) ?? servers.find(({ name }) => name === settings.handoff) ?? servers[0];
  const premature = guardFounding(view, founder, commands);
  if (premature) return { refusals: [premature] };
  if (!founder || (operation !== 'converge' && operation !== 'install')) {
    const cause = `There is no cluster on ${settings.name} yet, and this run cannot start one.`;
    return { refusals: [{ cause, remedy: `Install it, with at least one server:\n${commands.shipped('install')}` }] };
  }

  const etcd = usesEtcd(view, settings);
  const primary = etcd ? (founder.facts?.pointer.primary ?? { since: request.now }) : undefined;
  const pointer = { primary, nodeIp: pinFor(founder, etcd) };
  const founded = forecastFounded(view, founder, pointer);
  const others = intentOf(operation, founded);
  const verdict = planChanges(founded, { ...others, keeping: [] }, request);
  if ('refusals' in verdict) return verdict;
  verdict.plan.pointers.joining.set(founder.name, pointer);
  // One that is still trying to join a cluster that is gone would not take up its new files, or would too early.
  const stuck = isRunning(founder.facts?.service) && !isFounding(founder) ? [founder] : [];
  return { plan: { ...verdict.plan, wipe: [...verdict.plan.wipe, ...stuck], found: [founder] } };
}

function forecastFounded(view: ClusterView, founder: HostView, pointer: Pointer): ClusterView {
  const { settings, facts } = founder;
  const config = { ...settings.serverConfig, ...settings.agentConfig };
  const binary = { path: facts?.binary.path ?? '' };
  const member: HostView = {
    ...founder,
    state: 'member',
    healthy: true,
    facts: facts && { ...facts, pointer, config, binary },
  };
  const hosts = view.hosts.map((host) => (host === founder ? member : host));
  return { ...view, hosts, live: true, datastore: pointer.primary ? 'etcd' : 'sqlite' };
}

function planChanges(view: ClusterView, intent: Intent, request: Request): Verdict {
  const { commands } = request;
  const succession = successionOf(view, intent, request);
  if ('cause' in succession) return { refusals: [succession] };

  const removed = intent.leaving.filter(({ state }) => state !== 'empty');
  // Those that do not vote go first: etcd takes no new member while one is down.
  const evict = [...removed.filter(({ healthy }) => !healthy), ...intent.renewing].sort(byVote);
  const leave = removed.filter(({ healthy }) => healthy).sort(byVote);
  const joinServers = intent.joining.filter(({ wantedRole }) => wantedRole === 'server');
  const restart = intent.keeping.filter((host) => needsRestart(host, request));
  const update = intent.keeping.filter((host) => restart.includes(host) || needsAttention(host) || isAdrift(host));
  const leads = (host: HostView) => Number(host.member?.id === view.leaderId);

  const findings: Findings = [guardSqlite(view, joinServers)];
  // Each step is judged on the members that the steps before it leave.
  let cluster = view;
  const remove = (host: HostView) => {
    findings.push(guardRemoval(cluster, host, commands));
    cluster = withoutMemberOf(cluster, host);
  };
  evict.forEach(remove);
  findings.push(...joinServers.slice(0, 1).map((host) => guardJoin(cluster, host, commands)));
  findings.push(...restart.map((host) => guardRestart(cluster, host, commands)));
  leave.forEach(remove);

  const plan: Plan = {
    ...idle(view, intent),
    evict,
    joinServers,
    joinAgents: intent.joining.filter((host) => !joinServers.includes(host)),
    updateServers: update.filter(isServer).sort((a, b) => leads(a) - leads(b)),
    updateAgents: update.filter((host) => !isServer(host)),
    leave,
    restart,
    pointers: pointersOf(view, intent, succession, request),
    primary: succession.primary,
    formerPrimary: succession.former,
    destroys: evict.some(isRival) || intent.renewing.some(({ state }) => state === 'member'),
  };
  return judge(plan, findings);
}

const byVote = (a: HostView, b: HostView) => Number(a.voting) - Number(b.voting);

/** Stopped, or left half-way by a removal that was given up. */
const needsAttention = ({ healthy, facts, node, settings }: HostView) =>
  !healthy || facts?.service.enabled !== settings.startOnBoot || node?.cordonedByBaton === true;

function guardSqlite(view: ClusterView, joiners: readonly HostView[]): Refusal | undefined {
  if (view.datastore !== 'sqlite' || joiners.length === 0) return undefined;
  return {
    cause: `The cluster keeps its data in SQLite, so it can have no second server (${namesOf(joiners).join(', ')}).`,
    remedy: 'Add the host as an agent. A cluster that is to grow is installed with k3s_etcd_datastore: true.',
  };
}
