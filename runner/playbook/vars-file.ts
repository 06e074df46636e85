import { resolve } from 'node:path';
import type { Position } from '../source/errors.ts';
import { expandHome, kindOf, missingFile } from './search.ts';

/** An entry of `vars_files` is the first of its names that exists. */
export function findVarsFile(names: readonly string[], folder: string, position: Position): string {
  const candidates = names.map(expandHome).flatMap((name) => [resolve(folder, 'vars', name), resolve(folder, name)]);
  const found = candidates.find((path) => kindOf(path) === 'file');
  if (found === undefined) throw missingFile(names.join('" or "'), candidates, position);
  return found;
}
