import { resolve } from 'node:path';
import { InputError, type Position } from '../source/errors.ts';
import type { RawDict } from '../source/value.ts';
import { loadYaml } from '../source/yaml.ts';
import { expandHome, kindOf, missingFile } from './search.ts';

export function loadVarsFile(path: string): RawDict {
  const vars = loadYaml(path) ?? new Map();
  if (vars instanceof Map) return vars;
  throw new InputError('A file of variables must be a mapping.', {
    position: { file: path, line: 1, column: 1 },
    remedy: 'Write each as "name: value", without a dash.',
  });
}

/** An entry of `vars_files` is the first of its names that exists. */
export function findVarsFile(names: readonly string[], folder: string, position: Position): string {
  const candidates = names.map(expandHome).flatMap((name) => [resolve(folder, 'vars', name), resolve(folder, name)]);
  const found = candidates.find((path) => kindOf(path) === 'file');
  if (found === undefined) throw missingFile(names.join('" or "'), candidates, position);
  return found;
}
