import { existsSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { InputError } from '../source/errors.ts';
import { readTextFile } from '../source/text-file.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { Graph, type Group } from './graph.ts';
import { readIniInventory } from './ini-source.ts';
import { type Inventory, LOCALHOST_NAMES } from './inventory.ts';
import { matchPattern, type Names } from './patterns.ts';
import { resolveHosts } from './precedence.ts';
import { readYamlInventory } from './yaml-source.ts';

export type { Inventory };

/** Each source is a file, or hosts joined by commas. A later source's variables win. */
export function loadInventory(sources: readonly string[], playbookDir?: string): Inventory {
  const graph = new Graph();
  const folders: string[] = [];
  for (const source of sources) {
    if (source.includes(',') && !existsSync(source)) readHostList(source, graph);
    else {
      readFile(source, graph);
      folders.push(dirname(source));
    }
  }
  if (playbookDir !== undefined) folders.push(playbookDir);
  graph.finish();

  if (sources.length > 0 && graph.hosts.size === 0) {
    sourceWarnings.emit('warning', `There are no hosts in ${sources.join(' or ')}.`, undefined);
  }
  for (const name of graph.groups.keys()) {
    if (!graph.hosts.has(name)) continue;
    sourceWarnings.emit('warning', `"${name}" is both a host and a group; a pattern means the host.`, undefined);
  }

  const members = new Map<Group, string[]>();
  const hostsOf = (group: Group) => {
    const hosts = members.get(group) ?? collectHosts(group);
    members.set(group, hosts);
    return hosts;
  };
  const names: Names = {
    hosts: hostsOf(graph.all),
    listed: (host) => graph.hosts.has(host),
    groupNames: () => graph.groups.keys(),
    group(name) {
      const group = graph.groups.get(name);
      return group && hostsOf(group);
    },
  };
  const distinct = folders.filter(
    (folder, index) => folders.findLastIndex((f) => resolve(f) === resolve(folder)) === index,
  );
  return {
    ...names,
    ...resolveHosts(graph, distinct),
    has: (host) => names.listed(host) || LOCALHOST_NAMES.includes(host),
    match: (pattern) => matchPattern(pattern, names),
  };
}

/** Breadth first, which is the order that Ansible runs hosts in. */
function collectHosts(top: Group): string[] {
  const groups = new Set([top]);
  const hosts = new Set<string>();
  for (const group of groups) {
    for (const host of group.hosts) hosts.add(host);
    for (const child of group.children.keys()) groups.add(child);
  }
  return [...hosts];
}

function readHostList(list: string, graph: Graph): void {
  graph.sourceVars = new Map();
  for (const name of list.split(',')) if (name.trim()) graph.addHosts(graph.ungrouped, name.trim());
}

function readFile(file: string, graph: Graph): void {
  if (!existsSync(file)) {
    throw new InputError(`The inventory ${file} does not exist.`, {
      remedy: 'Give -i a YAML or INI file, or hosts with a comma after each: -i web1,',
    });
  }
  if (statSync(file).isDirectory()) {
    throw new InputError(`Baton does not support a folder as the inventory: ${file}.`, {
      remedy: 'Give -i each inventory file in it; group_vars and host_vars beside them are read.',
    });
  }
  const text = readTextFile(file);
  const yaml = isYaml(file, text);
  if (!yaml && text.startsWith('#!')) {
    throw new InputError(`Baton does not support inventory scripts: ${file}.`, {
      remedy: `Write the hosts to a file: ansible-inventory -i ${file} --list --yaml`,
    });
  }
  graph.sourceVars = new Map([
    ['inventory_file', resolve(file)],
    ['inventory_dir', dirname(resolve(file))],
  ]);
  (yaml ? readYamlInventory : readIniInventory)(text, file, graph);
}

/** A file such as `hosts` is YAML if it opens as only YAML can: with `---`, `{` or `name:`. */
function isYaml(file: string, text: string): boolean {
  if (['.yml', '.yaml', '.json'].includes(extname(file))) return true;
  const opening = text.split('\n').find((line) => !/^\s*(?:#|$)/.test(line)) ?? '';
  return /^\s*(?:---|\{|\$ANSIBLE_VAULT;|[\w.-]+:(?:\s|$))/.test(opening);
}
