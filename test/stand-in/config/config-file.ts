import { existsSync, readdirSync } from 'node:fs';
import { parse } from 'yaml';
import { read } from '../system/files.ts';

const DEFAULT_PATH = '/etc/rancher/k3s/config.yaml';

function configFiles(path) {
  const folder = `${path}.d`;
  const dropIns = existsSync(folder) ? readdirSync(folder).filter((name) => /\.ya?ml$/i.test(name)) : [];
  const files = [path, ...dropIns.sort().map((name) => `${folder}/${name}`)].filter((file) => existsSync(file));
  if (files.length === 0 && path !== DEFAULT_PATH) throw new Error(`stat ${path}: no such file or directory`);
  return files;
}

/** The file and its drop-ins as [flag, text] pairs. The last value of a key wins, unless it is written `key+`. */
export function readConfigFile(path = DEFAULT_PATH) {
  const merged = new Map();
  for (const file of configFiles(path)) {
    // YAML 1.1, like Go's parser: a bare 0644 is the number 420.
    const document = parse(read(file), { version: '1.1', uniqueKeys: false }) ?? {};
    for (const [key, value] of Object.entries(document)) {
      const name = key.replace(/\+$/, '');
      const kept = name === key ? [] : (merged.get(name) ?? []);
      merged.set(name, [...kept, value].flat());
    }
  }
  return [...merged].flatMap(([name, values]) => values.map((value) => [name, String(value ?? '')]));
}
