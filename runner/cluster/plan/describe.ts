import { quorumOf, strangersIn } from '../guards/quorum.ts';
import type { LocalVolume } from '../machine.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { hasApi, hasDatastore } from '../split-roles.ts';
import { asJoined, belongs, isRival, isServer, namesOf, nodeNameOf } from '../view.ts';
import type { Plan } from './verdict.ts';
import { isForecast } from './verdict.ts';

const DATASTORES = { etcd: 'embedded etcd', sqlite: 'SQLite', external: 'external datastore' };

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function size(hosts: readonly HostView[]): string {
  const servers = hosts.filter(isServer).length;
  return hosts.length === 0 ? 'no cluster' : `${count(servers, 'server')}, ${count(hosts.length - servers, 'agent')}`;
}

function remaining(plan: Plan): HostView[] {
  const gone = new Set(namesOf([...plan.wipe, ...plan.evict, ...plan.leave]));
  const members = plan.view.hosts.filter((host) => belongs(host) && !gone.has(host.name));
  return plan.ends ? [] : [...members, ...[...plan.joinServers, ...plan.joinAgents].map(asJoined)];
}

/** How many of the servers that have this part can be down while the cluster works. */
function spares(hosts: readonly HostView[], has: typeof hasApi, { datastore }: ClusterView): number {
  const servers = hosts.filter(has).length;
  return servers - (has === hasDatastore && datastore === 'etcd' ? quorumOf(servers) : 1);
}

function actions(plan: Plan): [string, string[]][] {
  const { pointers, view, primary, formerPrimary } = plan;
  const repointed = view.hosts.filter(({ name }) => pointers.first.has(name) || pointers.last.has(name));
  const withState = ({ name, state, healthy, settings }: HostView) =>
    healthy ? name : `${name} (${settings.dead ? 'dead' : state === 'member' ? 'not healthy' : state})`;
  const pauses = (host: HostView) =>
    [hasDatastore, hasApi].some((has) => has(host) && spares(view.hosts.filter(belongs), has, view) < 1);
  const restarted = (host: HostView) => (pauses(host) ? `${host.name} (the API will pause)` : host.name);
  const updated = [...plan.updateServers, ...plan.updateAgents];
  return [
    ['set aside', namesOf(plan.setAside)],
    ['reset', plan.reset.map(({ name }) => `${name} (writes that it has not seen are lost)`)],
    ['restore on', namesOf(plan.restore)],
    ['migrate', plan.migrate.map(({ name }) => `${name} (from SQLite to etcd, after a backup; the API will pause)`)],
    ['start', namesOf(plan.start)],
    [plan.ends || plan.wipe.some(isRival) ? 'destroy' : 'clean', namesOf(plan.wipe)],
    ['found on', plan.found.map(({ name }) => `${name} (${DATASTORES[view.datastore ?? 'etcd']})`)],
    ['API on', namesOf(plan.firstApi)],
    ['hand off', formerPrimary ? [`${formerPrimary.name} -> ${primary?.name}`] : []],
    ['repoint', repointed.map(({ name, settings }) => (settings.inLimit ? name : `${name} (outside the limit)`))],
    ['take out', plan.evict.map(withState)],
    ['join', namesOf([...plan.joinServers, ...plan.joinAgents])],
    ['download', plan.stage.map(({ name, settings }) => `${name} (${settings.binary?.path ?? settings.release})`)],
    ['restart', plan.restart.map(restarted)],
    ['update', namesOf(updated.filter((host) => !plan.restart.includes(host)))],
    ['remove', namesOf(plan.leave)],
    ['stop', namesOf(plan.stop)],
  ];
}

/** Their pods cannot start elsewhere, whether or not the files are kept. */
function volumesLeft(plan: Plan, volumes: readonly LocalVolume[]): [string, string[]] {
  const tied = [...plan.wipe, ...plan.evict, ...plan.leave].flatMap(({ name, nodeName, settings }) =>
    volumes
      .filter(({ nodes }) => nodes.includes(nodeName))
      .map((volume) => `${volume.claim ?? volume.name} on ${name} (${settings.purge ? 'purged' : 'left on its disk'})`),
  );
  return ['volumes', tied];
}

/** `before` is the cluster as it was observed. */
export function describePlan(before: ClusterView, plan: Plan, volumes: readonly LocalVolume[]): string {
  const listed = [...actions(plan), volumesLeft(plan, volumes)].filter(([, hosts]) => hosts.length > 0);
  const primary = plan.found.length === 0 && (plan.formerPrimary ?? plan.primary);
  const unseen = !before.live && before.hosts.some(({ facts }) => !facts) ? ' on the hosts that answer' : '';
  const now = `Now: ${size(before.hosts.filter(belongs))}${unseen}${primary ? `; primary ${primary.name}` : ''}`;
  if (listed.length === 0) return `${now}\nNothing to change.`;

  const after = remaining(plan);
  const spare = Math.min(spares(after, hasDatastore, plan.view), spares(after, hasApi, plan.view));
  const margin = after.length > 0 ? `; primary ${plan.primary?.name}; can lose ${count(spare, 'server')}` : '';
  return [
    now,
    ...listed.map(([verb, hosts]) => `  ${verb.padEnd(11)}${hosts.join(', ')}`),
    `After: ${size(after)}${margin}`,
    ...(isForecast(plan) ? ['What follows the start is a forecast: the plan is made again once the servers run.'] : []),
  ].join('\n');
}

export function warningsFor({ view, evict }: Plan): string[] {
  const known = new Set(view.hosts.map(({ nodeName }) => nodeName));
  const members = strangersIn(view).map(nodeNameOf);
  const strangers = new Set([...view.nodes.map(({ name }) => name), ...members].filter((name) => !known.has(name)));
  const unread = view.hosts.filter(({ state, settings }) => state === 'unknown' && !settings.dead);
  return [
    ...[...strangers].map((name) => `${name} is in the cluster but not in the inventory. It is left as it is.`),
    ...unread.map(
      ({ name, problem }) => `${name} could not be read, so it is left for a later run: ${problem?.message}`,
    ),
    ...evict.filter(({ facts }) => !facts).map(({ name }) => `${name} is dead, so its disk is not cleaned.`),
  ];
}

export function describeRefusals([first, ...more]: readonly Refusal[]): Refusal {
  if (first && more.length === 0) return first;
  const all = first ? [first, ...more] : [];
  // Several causes often have one remedy.
  const numbers = (remedy: string) =>
    all.flatMap((refusal, index) => (refusal.remedy === remedy ? index + 1 : [])).join(', ');
  return {
    cause: all.map(({ cause }, index) => `${index + 1}. ${cause}`).join('\n'),
    remedy: [...new Set(all.map(({ remedy }) => remedy))]
      .map((remedy) => `For ${numbers(remedy)}: ${remedy}`)
      .join('\n'),
  };
}
