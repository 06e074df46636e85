import type { ClusterSettings, HostView } from '../../../cluster/model.ts';
import type { Plan } from '../../../cluster/plan/plan.ts';
import { binarySource } from '../../../cluster/release.ts';
import { isServer, namesOf } from '../../../cluster/view.ts';
import type { JsonObject } from '../../../source/value.ts';
import { binaryPath } from './wanted-files.ts';

/** The plan as the roles read it: a list of hosts for each phase, and a few facts of each host. */
export function planResult(plan: Plan, settings: ClusterSettings, version: string | undefined): JsonObject {
  const restarts = new Set(namesOf(plan.restart));
  const entry = (host: HostView): JsonObject => {
    const joins = plan.pointers.joining.has(host.name);
    return {
      role: host.role,
      state: host.state,
      problem: host.problem?.message,
      in_limit: host.settings.inLimit,
      joins,
      reconfigured: restarts.has(host.name),
      binary: joins
        ? { ...binarySource(host, settings.distribution, version), path: binaryPath(host, settings) }
        : null,
    };
  };
  const changesMembers = [...plan.evict, ...plan.leave, ...plan.joinServers].some(isServer);
  const keepsCopy =
    plan.ends && plan.wipe.some(({ voting, healthy, settings }) => voting && healthy && !settings.purge);
  return {
    set_aside: namesOf(plan.setAside),
    reset: namesOf(plan.reset),
    start: namesOf(plan.start),
    wipe: namesOf(plan.wipe),
    found: namesOf(plan.found),
    repoint: [...plan.pointers.first.keys()],
    evict: namesOf(plan.evict),
    join_servers: namesOf(plan.joinServers),
    join_agents: namesOf(plan.joinAgents),
    update_servers: namesOf(plan.updateServers),
    update_agents: namesOf(plan.updateAgents),
    leave: namesOf(plan.leave),
    repoint_last: [...plan.pointers.last.keys()],
    unreachable: namesOf(plan.unreachable),
    snapshot: plan.view.datastore === 'etcd' && plan.found.length === 0 && (changesMembers || keepsCopy),
    hosts: Object.fromEntries(plan.view.hosts.map((host) => [host.name, entry(host)])),
  };
}
