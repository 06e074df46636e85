import { guardTokenKnown } from '../guards/hosts.ts';
import { guardJoin, guardRemoval, guardRestart, withoutMemberOf } from '../guards/quorum.ts';
import { guardLastApi } from '../guards/split-roles.ts';
import type { ClusterView, HostView } from '../model.ts';
import { hasDatastore } from '../split-roles.ts';
import { asJoined, isRival, isServer, namesOf } from '../view.ts';
import { withApi } from './first-api.ts';
import { pointersOf } from './pointers.ts';
import { type Intent, intentOf, type Request } from './request.ts';
import { planRest, restingFindings } from './rest.ts';
import { successionOf } from './succession.ts';
import { drainsFirst, needsFiles, needsRestart, needsUpgrade, needsUpkeep } from './upkeep.ts';
import { type Findings, idle, judge, type Plan, type Verdict } from './verdict.ts';

export function planAfterStart(started: ClusterView, start: HostView[], request: Request): Verdict {
  const verdict = withApi(started, request, (view) => planChanges(view, intentOf(request.operation, view), request));
  if ('refusals' in verdict) return verdict;
  // A server writes its token when it starts.
  const needsToken = start.length === 0 && Object.values(verdict.plan.pointers).some(({ size }) => size > 0);
  const updateServers = verdict.plan.updateServers.filter(({ name }) => !namesOf(start).includes(name));
  return judge({ ...verdict.plan, start, updateServers }, [needsToken ? guardTokenKnown(started) : undefined]);
}

export function planChanges(view: ClusterView, intent: Intent, request: Request): Verdict {
  const { commands } = request;
  const succession = successionOf(view, intent, request);
  if ('cause' in succession) return { refusals: [succession] };

  const removed = intent.leaving.filter(({ state }) => state !== 'empty');
  // Those that do not vote go first: etcd takes no new member while one is down.
  const evict = [...removed.filter(({ healthy }) => !healthy), ...intent.renewing].sort(byVote);
  const leave = removed.filter(({ healthy }) => healthy).sort(byVote);
  const joinServers = intent.joining.filter(({ wantedRole }) => wantedRole === 'server');
  const restart = intent.keeping.filter((host) => needsRestart(host, request));
  const update = intent.keeping.filter((host) => needsUpkeep(host, request));
  const leads = (host: HostView) => Number(host.member?.id === view.leaderId);

  const findings: Findings = [];
  // Each step is judged on the members that the steps before it leave.
  let cluster = view;
  let serving = view.hosts.filter(({ healthy }) => healthy);
  const remove = (host: HostView) => {
    serving = serving.filter((other) => other !== host);
    findings.push(guardRemoval(cluster, host, commands) ?? guardLastApi(host, serving, commands));
    cluster = withoutMemberOf(cluster, host);
  };
  evict.forEach(remove);
  const joined = joinServers.map(asJoined);
  findings.push(
    ...joined
      .filter(hasDatastore)
      .slice(0, 1)
      .map((host) => guardJoin(cluster, host, commands)),
  );
  findings.push(...restart.map((host) => guardRestart(cluster, host, commands)));
  serving.push(...joined, ...update);
  leave.forEach(remove);

  findings.push(...restingFindings(cluster, intent, request));

  const rest = planRest(intent, request);
  const plan: Plan = {
    ...idle(view, intent),
    evict,
    joinServers,
    joinAgents: intent.joining.filter((host) => !joinServers.includes(host)),
    updateServers: update.filter(isServer).sort((a, b) => leads(a) - leads(b)),
    updateAgents: update.filter((host) => !isServer(host)),
    leave,
    ...rest,
    stage: [...intent.keeping.filter((host) => needsUpgrade(host, request)), ...rest.stage],
    rewrite: intent.keeping.filter((host) => needsFiles(host, request)),
    drain: restart.filter((host) => drainsFirst(host, request)),
    restart,
    pointers: pointersOf(view, intent, succession, request),
    primary: succession.primary,
    formerPrimary: succession.former,
    destroys: evict.some(isRival) || intent.renewing.some(({ state }) => state === 'member'),
  };
  return judge(plan, findings);
}

const byVote = (a: HostView, b: HostView) => Number(a.voting) - Number(b.voting);
