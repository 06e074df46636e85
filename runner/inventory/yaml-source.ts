import { InputError, type Position } from '../source/errors.ts';
import { validate } from '../source/schema.ts';
import { type Raw, type RawDict, Template } from '../source/value.ts';
import { parseYaml, positionOf } from '../source/yaml.ts';
import type { Graph, Group } from './graph.ts';

export function readYamlInventory(text: string, file: string, graph: Graph): void {
  const root = parseYaml(text, file);
  if (root instanceof Map && typeof root.get('plugin') === 'string') {
    throw new InputError('Baton does not support inventory plugins.', {
      position: positionOf(root, 'plugin'),
      remedy: `Write the hosts to a file: ansible-inventory -i ${file} --list --yaml`,
    });
  }
  validate('inventory', root, { file, line: 1, column: 1 });
  for (const [name, body] of entries(root)) readGroup(graph, graph.group(name), body);
}

function readGroup(graph: Graph, group: Group, body: Raw): void {
  for (const [section, content, position] of entries(body)) {
    if (section === 'vars') graph.addGroupVars(group, mapping(content));
    else {
      for (const [name, value, place = position] of entries(content)) {
        if (section === 'hosts') graph.addHosts(group, name, mapping(value), place);
        else {
          graph.addChild(group, graph.group(name), place);
          readGroup(graph, graph.group(name), value);
        }
      }
    }
  }
}

/** A lone name stands for a mapping with that one key. */
function entries(raw: Raw): [string, Raw, Position | undefined][] {
  if (typeof raw === 'string') return [[raw, null, undefined]];
  return Array.from(mapping(raw), ([key, value]) => [String(key), value, positionOf(raw, key)]);
}

function mapping(raw: Raw): RawDict {
  if (!(raw instanceof Template)) return raw instanceof Map ? raw : new Map();
  throw new InputError('In an inventory, only the value of a variable can be a template.', {
    position: raw.position,
    remedy: 'Write the groups, hosts and variable names out.',
  });
}
