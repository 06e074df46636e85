import { readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { RawDict } from '../source/value.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { loadVariables } from '../source/yaml.ts';

const EXTENSIONS = ['', '.yml', '.yaml', '.json'];

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** What a group_vars or host_vars folder holds for each of these names, lowest precedence first. */
export function readVarsFolder(folder: string, names: Iterable<string>): Map<string, RawDict[]> {
  const found = new Map<string, RawDict[]>();
  if (!isFolder(folder)) return found;
  const entries = new Set(readdirSync(folder));
  for (const name of names) {
    const [entry, shadowed] = EXTENSIONS.map((extension) => name + extension).filter((each) => entries.has(each));
    if (entry) found.set(name, filesAt(join(folder, entry)).map(loadVariables));
    if (shadowed) {
      sourceWarnings.emit(
        'warning',
        `${join(folder, shadowed)} is not read, because ${entry} is beside it.`,
        undefined,
      );
    }
  }
  return found;
}

function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  return readdirSync(path)
    .filter((name) => !/^\.|~$/.test(name) && EXTENSIONS.includes(extname(name)))
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}
