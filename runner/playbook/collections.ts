import { basename, join } from 'node:path';
import { expandHome, kindOf } from './search.ts';
import type { SearchPaths } from './site.ts';

const USUAL_PATHS = ['~/.ansible/collections', '/usr/share/ansible/collections'];
/** Where Debian's `ansible` package puts its collections. */
const PACKAGED = '/usr/lib/python3/dist-packages';
const ROOT = 'ansible_collections';

/** The `namespace.collection` that a file or folder lies in. */
export function collectionOf(path: string): string | undefined {
  return /.*\/ansible_collections\/(\w+)\/(\w+)\//.exec(path)?.slice(1).join('.');
}

/** Where `namespace.collection.name` would be in one part of that collection, if the collection is installed. */
export function inCollection(fullName: string, part: string, folder: string, paths: SearchPaths): string | undefined {
  if (!/^\w+\.\w+(?:\.[\w-]+)+$/.test(fullName)) return undefined;
  const [namespace = '', collection = '', ...rest] = fullName.split('.');
  const roots = [join(folder, 'collections'), ...(paths.collectionsPath ?? USUAL_PATHS.map(expandHome)), PACKAGED];
  const installed = roots
    .map((root) => join(root, basename(root) === ROOT ? '' : ROOT, namespace, collection))
    .find(kindOf);
  return installed && join(installed, part, ...rest);
}
