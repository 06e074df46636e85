import { guardReconfiguring } from '../guards/changes.ts';
import { guardAllAnswered, guardFounding, isFounding } from '../guards/founding.ts';
import { guardHosts } from '../guards/hosts.ts';
import { guardJoin, guardRemoval, guardRestart, hostOf, isAbandoned, withoutMemberOf } from '../guards/quorum.ts';
import type { ClusterView, HostView, Pointer, Refusal } from '../model.ts';
import { guardArchitecture, guardVersion } from '../release.ts';
import { isServer, namesOf, nodeNameOf } from '../view.ts';
import { type Pointers, pointersOf } from './pointers.ts';
import { type Intent, intentOf, type Request } from './request.ts';
import { forecastStarted, guardStartup, serversToStart } from './startup.ts';
import { successionOf } from './succession.ts';

/** The hosts of each phase, in the order in which roles/k3s/tasks/main.yml takes them. */
export interface Phases {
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
  return { ...none, view, wipe, leave: [], unreachable, pointers, restart: [], destroys: false, ends: false };
}

/** Pure: what to do to get from what was observed to what was asked, or why not. */
export function planFor(view: ClusterView, request: Request): Verdict {
  const intent = intentOf(request.operation, view);
  const doubts = guardHosts(view, intent, request);
  // All else rests on the hosts being what they seem.
  if (doubts.some(Boolean)) return judge(idle(view, intent), doubts);
  if (endsCluster(view, intent)) return planEnd(view, intent);
  if (view.datastore === undefined) return planFounding(view, intent, request);

  // One that votes and needs a restart anyway waits for its turn, since these all start at once.
  const start = serversToStart(view, intent).filter(
    (host) => !(view.live && host.voting && needsRestart(host, request)),
  );
  const unstartable = guardStartup(view, start, request);
  if (unstartable) return { refusals: [unstartable] };
  const started = start.length > 0 ? forecastStarted(view, start) : view;
  const verdict = planChanges(started, intentOf(request.operation, started), request);
  if ('refusals' in verdict) return verdict;
  const updateServers = verdict.plan.updateServers.filter(({ name }) => !namesOf(start).includes(name));
  return { plan: { ...verdict.plan, start, updateServers } };
}

function endsCluster(view: ClusterView, { leaving }: Intent): boolean {
  const holders = view.hosts.filter(({ state }) => state !== 'empty');
  if (!leaving.some(({ state }) => state !== 'empty' && state !== 'unknown')) return false;
  const orphaned = view.datastore === undefined && !holders.some(isServer);
  return orphaned || holders.every((host) => leaving.includes(host));
}

function planEnd(view: ClusterView, intent: Intent): Verdict {
  const wipe = intent.leaving.filter(({ facts }) => facts);
  const strangers = view.members.filter((member) => !hostOf(view, member) && !isAbandoned(member)).map(nodeNameOf);
  const partial = {
    cause: `The cluster has servers that are not in the inventory: ${strangers.join(', ')}.`,
    remedy: 'Add them to the inventory, and run this again.',
  };
  return judge({ ...idle(view, intent), wipe, destroys: true, ends: true }, [
    strangers.length > 0 ? partial : undefined,
  ]);
}

function planFounding(view: ClusterView, intent: Intent, request: Request): Verdict {
  const { settings, operation, commands } = request;
  const waiting = intent.joining.length > 0 || intent.keeping.length > 0 || operation === 'handoff';
  const unsure = waiting || intent.leaving.length > 0 ? guardAllAnswered(view) : undefined;
  if (unsure || !waiting) return judge(idle(view, intent), [unsure]);

  const servers = intent.joining.filter(({ wantedRole }) => wantedRole === 'server');
  const founder = servers.find(isFounding) ?? servers.find(({ name }) => name === settings.handoff) ?? servers[0];
  if (!founder || (operation !== 'converge' && operation !== 'install')) {
    const cause = `There is no cluster on ${settings.name} yet, and this run cannot start one.`;
    return { refusals: [{ cause, remedy: `Install it, with at least one server:\n${commands.shipped('install')}` }] };
  }
  const premature = guardFounding(view, founder, commands);
  if (premature) return { refusals: [premature] };

  const etcd = settings.wantsEtcd || view.hosts.filter((host) => isServer(host) && host.settings.wanted).length > 1;
  const pointer: Pointer = etcd ? { primary: founder.facts?.pointer.primary ?? { since: request.now } } : {};
  const founded = forecastFounded(view, founder, pointer);
  const others = intentOf(operation, founded);
  const verdict = planChanges(founded, { ...others, keeping: [] }, request);
  if ('refusals' in verdict) return verdict;
  verdict.plan.pointers.joining.set(founder.name, pointer);
  return judge({ ...verdict.plan, found: [founder] }, [guardArchitecture(founder)]);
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
  const { operation, settings, commands } = request;
  const succession = successionOf(view, intent, request);
  if ('cause' in succession) return { refusals: [succession] };

  const removed = intent.leaving.filter(({ state }) => state !== 'empty');
  // Those that do not vote go first: etcd takes no new member while one is down.
  const evict = [...removed.filter(({ healthy }) => !healthy), ...intent.renewing].sort(byVote);
  const leave = removed.filter(({ healthy }) => healthy).sort(byVote);
  const joinServers = intent.joining.filter(({ wantedRole }) => wantedRole === 'server');
  const configured = operation === 'converge' ? intent.keeping : [];
  const restart = configured.filter((host) => needsRestart(host, request));
  const update = intent.keeping.filter((host) => restart.includes(host) || needsAttention(host));
  const leads = (host: HostView) => Number(host.member?.id === view.leaderId);

  const findings: Findings = [
    ...configured.map((host) => guardReconfiguring(host, request)),
    ...[...configured, ...intent.joining].map((host) => guardVersion(view, host)),
    ...intent.joining.map(guardArchitecture),
    view.datastore === 'sqlite' && joinServers.length > 0 ? sqliteStaysAlone(joinServers) : undefined,
  ];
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
    pointers: pointersOf(view, intent, succession, settings.registrationAddress),
    primary: succession.primary,
    formerPrimary: succession.former,
    destroys: intent.renewing.some(({ state }) => state === 'rival' || state === 'member'),
  };
  return judge(plan, findings);
}

const byVote = (a: HostView, b: HostView) => Number(a.voting) - Number(b.voting);

/** Only `converge` reconfigures: the other playbooks may lack the variables of the user's own. */
function needsRestart({ name, facts }: HostView, { operation, files }: Request): boolean {
  const wanted = files.get(name);
  if (operation !== 'converge' || !wanted) return false;
  return facts?.files.unit !== wanted.unit || facts?.files.config !== wanted.config || facts?.service.outdated === true;
}

/** Stopped, or left half-way by a removal that was given up. */
const needsAttention = ({ healthy, facts, node, settings }: HostView) =>
  !healthy || facts?.service.enabled !== settings.startOnBoot || node?.cordonedByBaton === true;

function sqliteStaysAlone(joiners: readonly HostView[]): Refusal {
  return {
    cause: `The cluster keeps its data in SQLite, so it can have no second server (${namesOf(joiners).join(', ')}).`,
    remedy: 'Add the host as an agent. A cluster that is to grow is installed with k3s_etcd_datastore: true.',
  };
}
