import { resolve } from 'node:path';
import { sourceWarnings } from '../source/warnings.ts';
import { applyAddition } from './addition.ts';
import { Graph } from './graph.ts';
import { type Addition, type Inventory, LOCALHOST_NAMES } from './inventory.ts';
import { matchPattern, type Names } from './patterns.ts';
import { Precedence } from './precedence.ts';
import { readInventorySource } from './sources.ts';

export type { Inventory };

/** Each source is a file, a folder, a script, or hosts joined by commas. A later source's variables win. */
export function loadInventory(sources: readonly string[], playbookDir?: string): Inventory {
  return inventoryOf(() => readInventory(sources, playbookDir));
}

export function inventoryOf(read: () => ReturnType<typeof readInventory>): Inventory {
  let { graph, precedence } = read();
  const additions: Addition[] = [];
  const names: Names = {
    get hosts() {
      return graph.hostsOf(graph.all);
    },
    listed: (host) => graph.hosts.has(host),
    groupNames: () => graph.groups.keys(),
    group(name) {
      const group = graph.groups.get(name);
      return group && graph.hostsOf(group);
    },
  };
  const add = (addition: Addition) => applyAddition(addition, graph, precedence);
  return Object.assign(names, {
    groupsOf: (host) => precedence.groupsOf(host),
    layers: (host) => precedence.layers(host),
    has: (host) => names.listed(host) || LOCALHOST_NAMES.includes(host),
    match: (pattern) => matchPattern(pattern, names),
    add(addition) {
      const changed = add(addition);
      additions.push(addition);
      return changed;
    },
    reload() {
      ({ graph, precedence } = read());
      additions.forEach(add);
    },
  } satisfies Omit<Inventory, keyof Names>);
}

/** The groups as they are declared, for showing them. */
export function readInventory(sources: readonly string[], playbookDir?: string) {
  const graph = new Graph();
  const folders = [...sources.map((source) => readInventorySource(source, graph)), playbookDir].filter(
    (folder) => folder !== undefined,
  );
  graph.finish();

  if (sources.length > 0 && graph.hosts.size === 0) {
    sourceWarnings.emit('warning', `There are no hosts in ${sources.join(' or ')}.`, undefined);
  }
  for (const name of graph.groups.keys()) {
    if (!graph.hosts.has(name)) continue;
    sourceWarnings.emit('warning', `"${name}" is both a host and a group; a pattern means the host.`, undefined);
  }
  const distinct = folders.filter(
    (folder, index) => folders.findLastIndex((other) => resolve(other) === resolve(folder)) === index,
  );
  return { graph, precedence: new Precedence(graph, distinct) };
}
