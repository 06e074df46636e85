import { join } from 'node:path';
import type { RawDict } from '../source/value.ts';
import type { Graph, Group } from './graph.ts';
import { LOCALHOST_NAMES } from './inventory.ts';
import { type VarsFolder, varsFolder } from './vars-folder.ts';

const LOCAL: RawDict = new Map([['ansible_connection', 'local']]);

/** What all the hosts that are in the same groups have in common. */
interface Membership {
  names: string[];
  layers: RawDict[];
}

const byPrecedence = (a: Group, b: Group) => a.depth - b.depth || a.priority - b.priority || (a.name < b.name ? -1 : 1);
const inFiles = (folders: VarsFolder[], names: string[]) => folders.flatMap((folder) => names.flatMap(folder));

/** These groups and all that hold them. */
export function ancestryOf(groups: Group[]): Set<Group> {
  const ancestry = new Set(groups);
  for (const group of ancestry) for (const parent of group.parents) ancestry.add(parent);
  return ancestry;
}

/** Each host's groups and variables. */
export class Precedence {
  private readonly groupFiles: VarsFolder[];
  private readonly hostFiles: VarsFolder[];
  private readonly memberships = new Map<string, Membership>();

  /** `folders` hold group_vars and host_vars, lowest precedence first. */
  constructor(
    private readonly graph: Graph,
    folders: readonly string[],
  ) {
    this.groupFiles = folders.map((folder) => varsFolder(join(folder, 'group_vars')));
    this.hostFiles = folders.map((folder) => varsFolder(join(folder, 'host_vars')));
    // A fault in any of these files is told before the run.
    inFiles(this.groupFiles, [...graph.groups.keys()]);
    inFiles(this.hostFiles, [...graph.hosts.keys(), ...LOCALHOST_NAMES]);
  }

  groupsOf(host: string): string[] {
    return this.membershipOf(host).names;
  }

  /** Highest precedence first. */
  layers(host: string): RawDict[] {
    return [...this.membershipOf(host).layers, ...this.ownOfHost(host)].reverse();
  }

  /** Without what it inherits, and lowest precedence first. */
  ownOfHost(host: string): RawDict[] {
    const declared = this.graph.hosts.get(host)?.vars ?? (LOCALHOST_NAMES.includes(host) ? [LOCAL] : []);
    return [...declared, ...inFiles(this.hostFiles, [host])];
  }

  ownOfGroup({ name, vars }: Group): RawDict[] {
    return [...vars, ...inFiles(this.groupFiles, [name])];
  }

  /** For when a group gains a parent. */
  forget(): void {
    this.memberships.clear();
  }

  private membershipOf(host: string): Membership {
    const direct = [...(this.graph.hosts.get(host)?.groups ?? [])];
    const key = direct.map(({ name }) => name).join('\n');
    let membership = this.memberships.get(key);
    if (!membership) {
      const groups = [...ancestryOf([this.graph.all, ...direct])].sort(byPrecedence);
      const names = groups.slice(1).map(({ name }) => name);
      const layers = [
        ...groups.flatMap(({ vars }) => vars),
        ...inFiles(this.groupFiles, ['all']),
        ...inFiles(this.groupFiles, names),
      ];
      membership = { names: names.toSorted(), layers };
      this.memberships.set(key, membership);
    }
    return membership;
  }
}
