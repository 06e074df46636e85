import { join } from 'node:path';
import { shippedPath } from '../source/shipped.ts';
import { UnsupportedError } from '../template/index.ts';
import { inCollection } from './collections.ts';
import { kindOf, namesIn } from './search.ts';
import type { PlayLoading, Site } from './site.ts';

const JAVASCRIPT = ['.js', '.mjs', '.cjs'];
const FOREIGN = ['.py', '.ps1', '.sh', ''];
const PLUGINS = ['action', 'become', 'cache', 'callback', 'connection', 'filter', 'lookup', 'strategy', 'test', 'vars'];

/** Makes the modules beside a playbook or in a role known, and reports the Python there. */
export function addLibrary(folder: string, play: PlayLoading): void {
  const library = join(folder, 'library');
  if (play.libraries.has(library)) return;
  play.libraries.add(library);
  const present = namesIn(folder);
  for (const part of ['library', ...PLUGINS.map((kind) => `${kind}_plugins`)].filter((name) =>
    present.includes(name),
  )) {
    for (const name of namesIn(join(folder, part)).filter((each) => /^(?!__init__).*\.py$/.test(each))) {
      const what = part === 'library' ? 'module' : part.replace('_plugins', ' plugin');
      const position = { file: join(folder, part, name), line: 1, column: 1 };
      play.report(new UnsupportedError(`This ${what} is written in Python.`, { position }), 'Baton does not load it.');
    }
  }
}

function findIn(site: Site, name: string, extensions: readonly string[]): string | undefined {
  const { play, collections, role } = site;
  // No user's module stands in for one that Baton's own roles call.
  if (role?.path.startsWith(join(shippedPath('roles'), '/'))) return undefined;
  const short = /^(?:ansible\.legacy\.)?([\w-]+)$/.exec(name)?.[1];
  const loose = short ? [...play.libraries, ...(play.libraryPath ?? [])].map((folder) => join(folder, short)) : [];
  const collected = [name, ...collections.map((collection) => `${collection}.${name}`)].flatMap(
    (fullName) => inCollection(fullName, 'plugins/modules', play.folder, play) ?? [],
  );
  const files = [...collected, ...loose].flatMap((stem) => extensions.map((extension) => stem + extension));
  return files.find((file) => kindOf(file) === 'file');
}

/** The file of a user's own module. A play asks about the same few names over and over. */
export function findOwnModule(name: string, site: Site): string | undefined {
  const { ownModules, libraries } = site.play;
  const key = [name, libraries.size, site.role?.path, ...site.collections].join('\n');
  if (!ownModules.has(key)) ownModules.set(key, findIn(site, name, JAVASCRIPT));
  return ownModules.get(key);
}

/** The file of a module that only Ansible can run. */
export const findForeignModule = (name: string, site: Site) => findIn(site, name, FOREIGN);
