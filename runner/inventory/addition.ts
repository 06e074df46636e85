import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../source/errors.ts';
import type { Graph, Group } from './graph.ts';
import { type Addition, LOCALHOST_NAMES } from './inventory.ts';
import { ancestryOf, type Precedence } from './precedence.ts';

/** Its cost does not grow with the number of hosts. Says whether anything changed. */
export function applyAddition(addition: Addition, graph: Graph, precedence: Precedence): boolean {
  const { host, groups, parents = [], vars = new Map() } = addition;
  const known = graph.hosts.get(host);
  const isNews = ([name, value]: [string, unknown]) =>
    !isDeepStrictEqual(known?.vars.findLast((layer) => layer.has(name))?.get(name), value);
  let changed = !known;

  graph.beginSource();
  if (!known) graph.addHost(graph.all, host);
  // The implicit localhost stays local when it is put in a group.
  if (!known && LOCALHOST_NAMES.includes(host) && vars.size === 0) {
    graph.addHostVars(host, new Map([['ansible_connection', 'local']]));
  }
  if ([...vars].some(isNews)) {
    graph.addHostVars(host, vars);
    changed = true;
  }
  for (const name of groups) {
    const group = graph.group(name);
    for (const parent of parents.length > 0 ? parents.map((each) => graph.group(each)) : [graph.all]) {
      if (group === graph.all || group.parents.has(parent) || (parent === graph.all && group.parents.size > 0))
        continue;
      adopt(graph, parent, group);
      precedence.forget();
      changed = true;
    }
    changed ||= group !== graph.all && !group.hosts.has(host);
    graph.addHost(group, host);
  }
  graph.settleHost(host);
  return changed;
}

function adopt(graph: Graph, parent: Group, child: Group): void {
  if (ancestryOf([parent]).has(child)) {
    throw new InputError(`A group cannot contain itself: "${parent.name}" is in "${child.name}".`);
  }
  if (parent !== graph.all && parent.parents.size === 0) adopt(graph, graph.all, parent);
  graph.addChild(parent, child);
  deepen(child, parent.depth + 1);
}

function deepen(group: Group, depth: number): void {
  if (group.depth >= depth) return;
  group.depth = depth;
  for (const child of group.children.keys()) deepen(child, depth + 1);
}
