import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { stagedPath } from '../../../cluster/distributions/paths.ts';
import { changesTo } from '../../../cluster/files/extras.ts';
import type { HostView } from '../../../cluster/model.ts';
import type { Request } from '../../../cluster/plan/request.ts';
import { joinsIn, type Plan } from '../../../cluster/plan/verdict.ts';
import { binarySource } from '../../../cluster/release.ts';
import { isServer, namesOf } from '../../../cluster/view.ts';
import type { JsonObject } from '../../../source/value.ts';
import { binaryPath } from './wanted-files.ts';

function binaryOf(host: HostView, { settings }: Request, version: string | undefined, staged: boolean): JsonObject {
  const source = binarySource(host, settings.distribution, version);
  const path = binaryPath(host, settings);
  const cache = 'url' in source ? join(homedir(), '.cache/baton', source.version, basename(source.url)) : undefined;
  return { ...source, cache, path: staged ? stagedPath(path) : path };
}

function hostEntries(plan: Plan, request: Request, version: string | undefined): JsonObject {
  const named = (hosts: readonly HostView[]) => new Set(namesOf(hosts));
  const [rewritten, staged, drained, evicted] = [
    named(plan.rewrite),
    named(plan.stage),
    named(plan.drain),
    named(plan.evict),
  ];
  const entry = (host: HostView): JsonObject => {
    const { name, facts, role, state, problem, settings } = host;
    const joins = joinsIn(plan, name);
    const wanted = joins || rewritten.has(name) ? request.files.get(name) : undefined;
    const missing =
      facts && wanted ? changesTo(facts, wanted, request.settings.distribution, evicted.has(name)).missing : [];
    return {
      role,
      state,
      problem: problem?.message,
      in_limit: settings.inLimit,
      reconfigured: rewritten.has(name),
      drained: drained.has(name),
      binary: joins || staged.has(name) ? binaryOf(host, request, version, !joins && state === 'member') : null,
      uploads: missing.flatMap(({ path, content }) => ('file' in content ? { path, file: content.file } : [])),
      downloads: missing.flatMap(({ path, content }) => ('url' in content ? { path, url: content.url } : [])),
    };
  };
  // A survivor is installed as it is now, not as the forecast has it.
  const hosts = new Map(
    [...plan.view.hosts, ...plan.found, ...plan.restore, ...plan.firstApi].map((host) => [host.name, host]),
  );
  return Object.fromEntries(Array.from(hosts.values(), (host) => [host.name, entry(host)]));
}

/** The plan as the roles read it: a list of hosts for each phase, and a few facts of each host. */
export function planResult(plan: Plan, request: Request, version: string | undefined, earlier?: Plan): JsonObject {
  const changesServers = [...plan.evict, ...plan.leave, ...plan.joinServers, ...plan.restart].some(isServer);
  const keepsCopy =
    plan.ends && plan.wipe.some(({ voting, healthy, settings }) => voting && healthy && !settings.purge);
  const isNew = (earlier ?? plan).found.length > 0 || request.operation === 'restore';
  return {
    stage: namesOf(plan.stage),
    backup: request.operation === 'backup' || plan.migrate.length > 0,
    migrate: namesOf(plan.migrate),
    set_aside: namesOf(plan.setAside),
    reset: namesOf(plan.reset),
    restore: namesOf(plan.restore),
    start: namesOf(plan.start),
    first_api: namesOf(plan.firstApi),
    awaiting_api: namesOf([...plan.found, ...plan.start].filter(({ only }) => only === 'etcd')),
    snapshot: plan.view.datastore === 'etcd' && !isNew && (changesServers || keepsCopy),
    wipe: namesOf(plan.wipe),
    found: namesOf(plan.found),
    repoint: [...plan.pointers.first.keys()],
    evict: namesOf(plan.evict),
    join_servers: namesOf(plan.joinServers),
    update_servers: namesOf(plan.updateServers),
    join_agents: namesOf(plan.joinAgents),
    update_agents: namesOf(plan.updateAgents),
    leave: namesOf(plan.leave),
    repoint_last: [...plan.pointers.last.keys()],
    stop: namesOf(plan.stop),
    unreachable: namesOf(plan.unreachable),
    hosts: hostEntries(plan, request, version),
  };
}
