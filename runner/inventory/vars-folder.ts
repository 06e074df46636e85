import { readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { RawDict } from '../source/value.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { loadVariables } from '../source/yaml.ts';

const EXTENSIONS = ['', '.yml', '.yaml', '.json'];

export const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** What a group_vars or host_vars folder holds for a name, lowest precedence first. */
export type VarsFolder = (name: string) => RawDict[];

export function varsFolder(folder: string): VarsFolder {
  if (!isFolder(folder)) return () => [];
  const entries = new Set(readdirSync(folder));
  const found = new Map<string, RawDict[]>();
  function read(name: string): RawDict[] {
    const [entry, shadowed] = EXTENSIONS.map((extension) => name + extension).filter((each) => entries.has(each));
    if (shadowed) {
      const text = `${join(folder, shadowed)} is not read, because ${entry} is beside it.`;
      sourceWarnings.emit('warning', text, undefined);
    }
    const layers = entry ? filesAt(join(folder, entry)).map(loadVariables) : [];
    found.set(name, layers);
    return layers;
  }
  return (name) => found.get(name) ?? read(name);
}

function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  return readdirSync(path)
    .filter((name) => !/^\.|~$/.test(name) && EXTENSIONS.includes(extname(name)))
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}
