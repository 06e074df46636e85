import { dirname, normalize, resolve } from 'node:path';
import { InputError } from '../source/errors.ts';
import { validate } from '../source/schema.ts';
import { shippedPath } from '../source/shipped.ts';
import { didYouMean } from '../source/suggest.ts';
import type { Raw, RawDict } from '../source/value.ts';
import { loadYaml } from '../source/yaml.ts';
import { toText } from '../template/index.ts';
import { collectionOf, inCollection } from './collections.ts';
import { resolveEarly } from './early.ts';
import { at, mappingsIn, written } from './fields.ts';
import { checkKeys, readKeywords } from './keywords.ts';
import { addLibrary } from './library.ts';
import { withoutCollection } from './module-names.ts';
import { readPlay } from './play.ts';
import { kindOf, missingFile, namesIn } from './search.ts';
import { extendImports, type PlayLoading, type SearchPaths, type Site, type Surroundings } from './site.ts';
import type { Keywords, Play, Playbook } from './tree.ts';

const SHIPPED_NAME = /^playbooks\/([^/]+\.yml)$/;

/** What the plays of one playbook and its imports share. */
type Shared = Surroundings & Pick<PlayLoading, 'libraries' | 'ownModules'>;

function collectedPlaybook(name: string, folder: string, paths: SearchPaths): string[] {
  const stem = inCollection(name.replace(/\.ya?ml$/, ''), 'playbooks', folder, paths);
  return stem === undefined ? [] : [`${stem}.yml`, `${stem}.yaml`];
}

/** What is not on disk may be `namespace.collection.playbook`, or a `playbooks/NAME.yml` that comes with Baton. */
export function resolvePlaybookPath(path: string, paths: SearchPaths = {}): string {
  if (kindOf(path)) return path;
  const name = SHIPPED_NAME.exec(normalize(path))?.[1];
  if (name === undefined) return collectedPlaybook(path, '.', paths).find(kindOf) ?? path;
  const shipped = namesIn(shippedPath('playbooks'));
  if (shipped.includes(name)) return shippedPath('playbooks', name);
  throw new InputError(`Cannot find ${path}.`, {
    remedy: didYouMean(name, [...namesIn('playbooks'), ...shipped]) ?? `Baton comes with ${shipped.join(', ')}.`,
  });
}

/** A playbook's path, or its plays with the path that they count as having. */
export type PlaybookSource = string | { path: string; entries: Raw[] };

export async function loadPlaybook(source: PlaybookSource, surroundings: Surroundings): Promise<Playbook> {
  const path = typeof source === 'string' ? resolvePlaybookPath(source, surroundings) : source.path;
  const entries = typeof source === 'string' ? loadYaml(path) : source.entries;
  const shared: Shared = { ...surroundings, libraries: new Set(), ownModules: new Map() };
  return { path, plays: await loadPlays(path, entries, shared, [], [resolve(path)]) };
}

function newSite(path: string, surroundings: Shared, imported: readonly Keywords[]): Site {
  const play = {
    ...surroundings,
    folder: resolve(dirname(path)),
    vars: [],
    inStep: true,
    included: new Map(),
    earlyReads: 0,
    pending: [],
    notifications: [],
    handlerNames: new Set<string>(),
    handlersKnown: true,
  };
  addLibrary(play.folder, play);
  const collection = collectionOf(resolve(path));
  return {
    play,
    role: undefined,
    vars: imported.map((keywords) => keywords.vars),
    defaults: [],
    tags: imported.flatMap((keywords) => keywords.tags.map(written)),
    moduleDefaults: new Map(),
    collections: collection ? [collection] : [],
    inHandlers: false,
    included: false,
    conditional: imported.some((keywords) => keywords.when.length > 0),
    imports: [],
  };
}

async function loadPlays(
  path: string,
  entries: Raw,
  surroundings: Shared,
  imported: readonly Keywords[],
  trail: readonly string[],
): Promise<Play[]> {
  if (!Array.isArray(entries) || entries.length === 0) {
    throw new InputError('A playbook must be a list of one or more plays.', {
      position: { file: path, line: 1, column: 1 },
      remedy: 'Start each play with "- hosts: PATTERN".',
    });
  }
  validate('playbook', entries);

  const plays: Play[] = [];
  for (const entry of mappingsIn(entries, 'A play')) {
    const site = newSite(path, surroundings, imported);
    const key = Array.from(entry.keys(), String).find((each) => withoutCollection(each) === 'import_playbook');
    if (key === undefined) {
      plays.push(await readPlay(entry, site, imported));
      continue;
    }
    const [next, keywords] = readImport(entry, key, site);
    const longer = extendImports(trail, next, keywords.position);
    plays.push(...(await loadPlays(next, loadYaml(next), surroundings, [...imported, keywords], longer)));
  }
  return plays;
}

function readImport(entry: RawDict, key: string, outer: Site): [string, Keywords] {
  checkKeys(entry, [key, 'name', 'when', 'tags', 'vars'], 'import_playbook');
  const [keywords, site] = readKeywords(entry, outer);
  const name = toText(resolveEarly(entry.get(key) ?? null, site));
  const beside = resolve(site.play.folder, name);
  const elsewhere = SHIPPED_NAME.test(name)
    ? [shippedPath(name)]
    : collectedPlaybook(name, site.play.folder, site.play);
  const candidates = [beside, ...elsewhere];
  const found = candidates.find((path) => kindOf(path) === 'file');
  if (found === undefined) throw missingFile(name, candidates, at(entry, key));
  return [found, keywords];
}
