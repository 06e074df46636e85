import type { Graph, Group } from '../../inventory/graph.ts';
import type { Raw, RawDict } from '../../source/value.ts';
import { asText } from './values.ts';

/** What is to be shown of an inventory. */
export interface Shown {
  graph: Graph;
  hosts: ReadonlySet<string>;
  hostVars(host: string): RawDict;
  groupVars(group: Group): RawDict;
}

const isEmpty = (raw: Raw) => (Array.isArray(raw) ? raw.length === 0 : raw instanceof Map && raw.size === 0);
const filled = (entries: [string, Raw][]): RawDict => new Map(entries.filter(([, raw]) => !isEmpty(raw)));

/** The hosts of `all` are shown in the groups below it. */
const ownHosts = (group: Group, { graph, hosts }: Shown) =>
  group === graph.all ? [] : [...group.hosts].filter((host) => hosts.has(host));

/** What an inventory script prints. */
export function scriptForm(shown: Shown): RawDict {
  const form = filled(
    Array.from(shown.graph.groups.values(), (group) => [
      group.name,
      filled([
        ['hosts', ownHosts(group, shown)],
        ['children', Array.from(group.children.keys(), ({ name }) => name)],
        ['vars', shown.groupVars(group)],
      ]),
    ]),
  );
  const hostvars = filled(Array.from(shown.hosts, (host) => [host, shown.hostVars(host)]));
  return form.set('_meta', new Map(Object.entries<Raw>({ hostvars, profile: 'inventory_legacy' })));
}

/** A YAML inventory. What a host or group holds is given where it first appears. */
export function treeForm(shown: Shown): RawDict {
  const seen = new Set<Group | string>();
  const isFirst = (each: Group | string) => !seen.has(each) && !!seen.add(each);
  const bodies = new Map<Group, RawDict>();
  function body(group: Group): RawDict {
    const children = [...group.children.keys()].flatMap((child): [string, Raw][] => {
      const first = isFirst(child);
      if (first) bodies.set(child, body(child));
      return bodies.get(child)?.size ? [[child.name, (first && bodies.get(child)) || new Map()]] : [];
    });
    const hosts = ownHosts(group, shown).map(
      (host) => [host, isFirst(host) ? shown.hostVars(host) : new Map()] as const,
    );
    return filled([
      ['children', new Map(children)],
      ['hosts', new Map(hosts)],
      ['vars', shown.groupVars(group)],
    ]);
  }
  return new Map([['all', body(shown.graph.all)]]);
}

export function graphLines(top: Group, shown: Shown, withVars: boolean): string[] {
  const lines: string[] = [];
  const add = (text: string, depth: number) => lines.push(depth > 0 ? `${'  |'.repeat(depth)}--${text}` : text);
  const addVars = (vars: RawDict, depth: number) => {
    for (const [name, raw] of vars) add(`{${name} = ${asText(raw)}}`, depth);
  };
  function addGroup(group: Group, depth: number): void {
    add(`@${group.name}:`, depth);
    for (const child of group.children.keys()) addGroup(child, depth + 1);
    for (const host of ownHosts(group, shown)) {
      add(host, depth + 1);
      if (withVars) addVars(shown.hostVars(host), depth + 2);
    }
    if (withVars) addVars(shown.groupVars(group), depth + 1);
  }
  addGroup(top, 0);
  return lines;
}
