import { join } from 'node:path';
import type { RawDict } from '../source/value.ts';
import type { Graph, Group } from './graph.ts';
import { type Inventory, LOCALHOST_NAMES } from './inventory.ts';
import { readVarsFolder } from './vars-folder.ts';

const LOCAL: RawDict = new Map([['ansible_connection', 'local']]);

/** What all the hosts that are in the same groups have in common. */
interface Membership {
  names: string[];
  layers: RawDict[];
}

const byPrecedence = (a: Group, b: Group) => a.depth - b.depth || a.priority - b.priority || (a.name < b.name ? -1 : 1);

/** Each host's groups and variables. `folders` hold group_vars and host_vars, lowest precedence first. */
export function resolveHosts(graph: Graph, folders: readonly string[]): Pick<Inventory, 'groupsOf' | 'layers'> {
  const hostNames = new Set([...graph.hosts.keys(), ...LOCALHOST_NAMES]);
  const groupFiles = folders.map((folder) => readVarsFolder(join(folder, 'group_vars'), graph.groups.keys()));
  const hostFiles = folders.map((folder) => readVarsFolder(join(folder, 'host_vars'), hostNames));
  const inFiles = (files: Map<string, RawDict[]>[], names: string[]) =>
    files.flatMap((folder) => names.flatMap((name) => folder.get(name) ?? []));

  const memberships = new Map<string, Membership>();
  function membershipOf(host: string): Membership {
    const direct = [...(graph.hosts.get(host)?.groups ?? [])];
    const key = direct.map(({ name }) => name).join('\n');
    let membership = memberships.get(key);
    if (!membership) {
      const ancestry = new Set([graph.all, ...direct]);
      for (const group of ancestry) for (const parent of group.parents) ancestry.add(parent);
      const groups = [...ancestry].sort(byPrecedence);
      const names = groups.slice(1).map(({ name }) => name);
      const layers = [
        ...groups.flatMap(({ vars }) => vars),
        ...inFiles(groupFiles, ['all']),
        ...inFiles(groupFiles, names),
      ];
      membership = { names: names.toSorted(), layers };
      memberships.set(key, membership);
    }
    return membership;
  }

  return {
    groupsOf: (host) => membershipOf(host).names,
    layers(host) {
      const own = graph.hosts.get(host)?.vars ?? (LOCALHOST_NAMES.includes(host) ? [LOCAL] : []);
      return [...membershipOf(host).layers, ...own, ...inFiles(hostFiles, [host])].reverse();
    },
  };
}
