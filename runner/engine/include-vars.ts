import { extname, join } from 'node:path';
import { resolveArguments } from '../playbook/arguments.ts';
import { kindOf, namesIn } from '../playbook/search.ts';
import type { IncludeVars } from '../playbook/tree.ts';
import { BatonError, InputError } from '../source/errors.ts';
import { combine, merge } from '../source/merge.ts';
import { type Json, type Raw, type RawDict, toJson } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { resolve } from '../template/index.ts';
import { pythonRegExp } from '../template/regex.ts';
import { findTaskFile } from './context.ts';
import { factHostsOf } from './shell.ts';
import { entryOf } from './state.ts';
import type { Act, Turn } from './turn.ts';

type Options = {
  file?: string;
  name?: string;
  dir?: string;
  depth: number;
  files_matching?: string;
  ignore_files: string[];
  extensions: string[];
  ignore_unknown_extensions: boolean;
  hash_behaviour?: 'replace' | 'merge';
};

/** A folder's own files by name, and then those of each folder in it. */
function filesUnder(folder: string, depth: number): [folder: string, name: string][] {
  const names = namesIn(folder);
  const isFolder = (name: string) => kindOf(join(folder, name)) === 'folder';
  const below = depth === 1 ? [] : names.filter(isFolder).flatMap((name) => filesUnder(join(folder, name), depth - 1));
  return [...names.filter((name) => !isFolder(name)).map((name): [string, string] => [folder, name]), ...below];
}

function pathsOf(options: Options, turn: Turn): string[] {
  const top = findTaskFile(turn, 'vars', options.dir ?? options.file ?? '');
  if (options.dir === undefined) return [top];
  if (kindOf(top) !== 'folder') throw new InputError(`${top} is not a folder.`, { remedy: 'Give it as "file".' });
  const wanted = pythonRegExp(options.files_matching ?? '');
  const ignored = options.ignore_files.map((pattern) => pythonRegExp(`${pattern}$`));
  const role = turn.place.frame.roles[0];
  return filesUnder(top, options.depth).flatMap(([folder, name]) => {
    const path = join(folder, name);
    // The role has read that one itself.
    if (role && path === join(role.path, 'vars', 'main.yml')) return [];
    if (!wanted.test(name) || ignored.some((pattern) => pattern.test(name))) return [];
    if (options.extensions.includes(extname(name).slice(1))) return path;
    if (options.ignore_unknown_extensions) return [];
    throw new InputError(`${path} does not end in ${options.extensions.join(', ')}.`, {
      remedy: 'Add its ending to "extensions", or set ignore_unknown_extensions.',
    });
  });
}

/** What cannot be evaluated yet is registered as it is written. */
function registrable(raw: Raw, { scope }: Turn): Json {
  try {
    return toJson(resolve(raw, scope));
  } catch (error) {
    if (error instanceof BatonError) return toJson(raw);
    throw error;
  }
}

/** The variables stay unevaluated, like those of any other file. */
export function includeVarsAct(task: IncludeVars): Act {
  const files = new Map<string, RawDict>();
  return async (turn) => {
    const { run } = turn.place;
    const options = resolveArguments(task.args, turn.scope) as Options;
    const paths = pathsOf(options, turn);
    const merges = options.hash_behaviour ? options.hash_behaviour === 'merge' : run.options.mergeHashes;
    const each = paths.map((path) => entryOf(files, path, () => loadVariables(path)));
    const loaded = combine(each, merges ?? false);

    const variables: RawDict = options.name === undefined ? loaded : new Map([[options.name, loaded]]);
    const { hosts } = factHostsOf(turn);
    for (const [key, value] of variables) {
      const merged = merges ? merge(turn.scope.lookup(String(key)), value) : value;
      for (const host of hosts) run.host(host).included.set(key, merged);
    }
    const asked = task.register === undefined ? [] : [...variables];
    const ansible_facts = Object.fromEntries(asked.map(([key, value]) => [key, registrable(value, turn)]));
    return { steps: [], result: { ansible_included_var_files: paths, ...(task.register && { ansible_facts }) } };
  };
}
