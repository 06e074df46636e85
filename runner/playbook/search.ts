import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Position } from '../source/errors.ts';
import { expandHome } from '../source/home.ts';
import { didYouMean } from '../source/suggest.ts';
import { MissingError } from './site.ts';
import type { RoleFolder } from './tree.ts';

export function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

export { expandHome };

export const namesIn = (folder: string) => (kindOf(folder) === 'folder' ? readdirSync(folder).sort() : []);

/** Where a task's files are looked for: its roles, innermost first, its own file's folder, and the playbook's. */
export function searchPath(roles: readonly RoleFolder[], position: Position, playbookFolder: string): string[] {
  return [...new Set([...roles.map((role) => role.path), resolve(dirname(position.file)), playbookFolder])];
}

export function missingFile(name: string, candidates: readonly string[], position: Position): MissingError {
  const places = [...new Set(candidates)];
  const neighbours = places.flatMap((path) => namesIn(dirname(path)));
  return new MissingError(`Cannot find "${name}". Looked for ${places.join(', ')}.`, {
    position,
    remedy: didYouMean(basename(name), neighbours),
  });
}

/** Tries `subfolder/name`, then `name`, in each folder of the search path. */
export function findFile(folders: readonly string[], subfolder: string, name: string, position: Position): string {
  const path = expandHome(name);
  const candidates = folders.flatMap((folder) => [resolve(folder, subfolder, path), resolve(folder, path)]);
  const found = candidates.find(kindOf);
  if (found === undefined) throw missingFile(name, candidates, position);
  return found;
}
