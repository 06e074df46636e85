import { originOf } from '../../../cluster/variables/origin.ts';
import { InputError } from '../../../source/errors.ts';
import { evaluate, toText, variable } from '../../../template/index.ts';
import type { Scope } from '../../../template/scope.ts';
import type { TaskContext } from '../../module.ts';

export interface ClusterGroup {
  name: string;
  hosts: readonly string[];
}

export function textVariable(name: string, scope: Scope): string | undefined {
  const value = variable(name, scope) ?? undefined;
  return value === undefined ? undefined : toText(value);
}

/** Only the role that takes the hosts in turn can be given several. */
function standingAlone({ host, play, vars }: TaskContext): ClusterGroup {
  if (play.activeHosts.length === 1 || vars.lookup('k3s_in_turn')) return { name: host, hosts: [host] };
  throw new InputError('With k3s_build_cluster false, each host is a cluster of its own.', {
    position: originOf('k3s_build_cluster', vars),
    remedy: `Take one at a time: --limit ${host}`,
  });
}

/** The whole cluster, whatever `--limit` says: `k3s_cluster_group`, else `k3s_cluster`, else the play's hosts. */
export function clusterGroup(task: TaskContext): ClusterGroup {
  if (!evaluate('k3s_build_cluster | default(true) | bool', task.vars)) return standingAlone(task);
  const { play } = task;
  const naming = new Map<string, Scope>();
  for (const scope of play.activeHosts.map(play.varsOf)) {
    const name = textVariable('k3s_cluster_group', scope);
    if (name !== undefined) naming.set(name, scope);
  }
  const [[named, scope] = [], second] = naming;
  const position = scope && originOf('k3s_cluster_group', scope);
  if (second) {
    throw new InputError(`The play covers more than one cluster: ${[...naming.keys()].join(', ')}.`, {
      position,
      remedy: `Take one at a time: --limit ${named}`,
    });
  }
  const name = named ?? 'k3s_cluster';
  const hosts = play.group(name);
  if (!hosts && named === undefined) return { name: play.pattern, hosts: play.allHosts };
  if (hosts?.some((host) => play.activeHosts.includes(host))) return { name, hosts };
  throw new InputError(`None of the play's hosts is in the cluster's group, "${name}".`, {
    position,
    remedy: 'Set k3s_cluster_group to the inventory group that holds all of its servers and agents.',
  });
}
