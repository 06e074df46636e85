import { InputError } from '../source/errors.ts';
import { outputOf } from '../source/program.ts';
import { decodeText } from '../source/text-file.ts';
import { type Raw, type RawDict, trusted, type Value } from '../source/value.ts';
import { VaultValue } from '../source/vault/value.ts';
import { readJson } from '../template/python/json.ts';
import type { Graph } from './graph.ts';

const SECTIONS = ['hosts', 'vars', 'children'];

/** Runs `SCRIPT --list`, and `SCRIPT --host NAME` for each host unless the list has `_meta.hostvars`. */
export function readScriptInventory(file: string, graph: Graph): void {
  const position = { file, line: 1, column: 1 };
  const refuse = (message: string) =>
    new InputError(message, { position, remedy: 'It must print JSON in the form that baton inventory --list does.' });

  function mapping(raw: Raw | undefined, what: string): RawDict {
    if (raw instanceof Map) return raw;
    throw refuse(`In what this script prints, ${what} must be a mapping.`);
  }
  function names(raw: Raw = [], what = ''): string[] {
    if (Array.isArray(raw) && raw.every((name) => typeof name === 'string')) return raw as string[];
    throw refuse(`In what this script prints, ${what} must be a list of names.`);
  }
  function ask(...words: string[]): RawDict {
    const text = decodeText(outputOf(file, words), `What ${file} prints`);
    try {
      return mapping(asWritten(readJson(text)), 'the whole');
    } catch {
      throw refuse(`What this script prints for ${words.join(' ')} is not a JSON object.`);
    }
  }
  function asWritten(value: Value): Raw {
    if (typeof value === 'string') return trusted(value, position);
    if (Array.isArray(value)) return value.map(asWritten);
    if (!(value instanceof Map)) return value;
    const [unsafe, vault] = [value.get('__ansible_unsafe'), value.get('__ansible_vault')];
    if (typeof vault === 'string') return new VaultValue(vault, position);
    return unsafe ?? new Map(Array.from(value, ([key, item]) => [key, asWritten(item)]));
  }

  const list = ask('--list');
  const hosts = new Set<string>();
  for (const [key, body] of list) {
    if (key === '_meta') continue;
    const name = String(key);
    const group = graph.group(name);
    const parts = Array.isArray(body) ? new Map([['hosts', body]]) : mapping(body, `the group "${name}"`);
    // In the oldest form, a mapping with none of the sections is a host with its variables.
    const isHost = !SECTIONS.some((section) => parts.has(section));
    const vars = isHost ? parts : parts.get('vars');
    if (vars !== undefined) graph.addGroupVars(group, mapping(vars, `the vars of "${name}"`));
    for (const host of isHost ? [name] : names(parts.get('hosts'), `the hosts of "${name}"`)) {
      graph.addHost(group, host, position);
      hosts.add(host);
    }
    for (const child of names(parts.get('children'), `the children of "${name}"`)) {
      graph.addChild(group, graph.group(child), position);
    }
  }

  const given = mapping(list.get('_meta') ?? new Map(), '_meta').get('hostvars');
  const hostvars = given === undefined ? undefined : mapping(given, '_meta.hostvars');
  for (const host of hosts) {
    const vars = hostvars ? hostvars.get(host) : ask('--host', host);
    if (vars !== undefined) graph.addHostVars(host, mapping(vars, `the variables of "${host}"`));
  }
}
