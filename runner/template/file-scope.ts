import { hostname, userInfo } from 'node:os';
import { resolve } from 'node:path';
import type { Dict, Value } from '../source/value.ts';
import { kindOf } from './controller.ts';
import type { FileOptions } from './jinja-file.ts';
import { Moment } from './python/moment.ts';
import type { Scope } from './scope.ts';

/** The scope, with the variables that tell a template file about itself. */
export function fileScope(scope: Scope, path: string, { src, dest }: FileOptions, extra: Dict = new Map()): Scope {
  const own = new Map<string, () => Value>([
    ['template_path', () => src ?? path],
    ['template_fullpath', () => resolve(path)],
    ['template_destpath', () => dest ?? null],
    ['template_host', hostname],
    ['template_uid', () => ownerOf(path)],
    ['template_mtime', () => Moment.local(kindOf(path)?.mtimeMs ?? 0)],
    ['template_run_date', () => Moment.local(Date.now())],
  ]);
  return {
    names: () => new Set([...scope.names(), ...own.keys(), ...Array.from(extra.keys(), String)]),
    lookup(name) {
      if (extra.has(name)) return extra.get(name);
      const value = own.has(name) ? own.get(name)?.() : scope.lookup(name);
      return value === undefined && name === 'ansible_managed' ? 'Ansible managed' : value;
    },
  };
}

function ownerOf(path: string): Value {
  const uid = kindOf(path)?.uid ?? 0;
  return uid === process.getuid?.() ? userInfo().username : uid === 0 ? 'root' : BigInt(uid);
}
