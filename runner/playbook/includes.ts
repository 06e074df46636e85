import { dirname, resolve as resolvePath } from 'node:path';
import type { Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { validate } from '../source/schema.ts';
import { toJson } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { resolveArguments, withoutOptions } from './arguments.ts';
import { early } from './early.ts';
import { dictAt, holdsTemplate } from './fields.ts';
import { findRole } from './find-role.ts';
import { checkKeys, checkVariables, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { layered } from './layers.ts';
import { loadRole, useRole } from './roles.ts';
import { expandHome, findFile, kindOf, missingFile, searchPath } from './search.ts';
import { excuse, importing, MissingError, type Site } from './site.ts';
import { loadTasks } from './tasks.ts';
import type { Arguments, Include, Keywords, Node, Target } from './tree.ts';

function findTasks(name: string, { play, role, inHandlers }: Site, position: Position): string {
  const inRole = role ? [inHandlers ? 'handlers' : 'tasks', 'tasks', '.'].map((part) => `${role.path}/${part}`) : [];
  const folders = [dirname(position.file), ...inRole, play.folder];
  const candidates = folders.map((folder) => resolvePath(folder, expandHome(name)));
  const found = candidates.find((path) => kindOf(path) === 'file');
  if (found === undefined) throw missingFile(name, candidates, position);
  return found;
}

/** `import_tasks` and `import_role` become part of the tree, and pass their keywords to all that they hold. */
export async function loadImport(args: Arguments, keywords: Keywords, site: Site): Promise<Node> {
  const { position } = keywords;
  const target: Target = early(site, (scope) => resolveArguments(args, scope));
  if (target.file !== undefined) {
    const path = findTasks(target.file, site, position);
    const tasks = await loadTasks(path, importing(site, path, position));
    return { ...keywords, kind: 'block', tasks, rescue: [], always: [] };
  }
  const role = await loadRole(findRole(target.name ?? '', site, position), target, site, position);
  return useRole(role, keywords, 'imported', target);
}

/** One load serves every include of the same thing, unless it read variables, which differ from include to include. */
async function cached(site: Site, what: unknown, position: Position, load: () => Promise<Node[]>): Promise<Node[]> {
  const { play, role, conditional, tags, collections, moduleDefaults } = site;
  const shared = JSON.stringify([what, role?.path, conditional, tags, collections, toJson(new Map(moduleDefaults))]);
  const own = shared + JSON.stringify(position);
  const known = play.included.get(own) ?? play.included.get(shared);
  if (known) return known;
  const before = play.earlyReads;
  const loading = load();
  play.included.set(own, loading);
  await loading;
  if (play.earlyReads === before) play.included.set(shared, loading);
  return loading;
}

async function loadIncluded(target: Target, from: Site, position: Position): Promise<Node[]> {
  // What a handler includes are ordinary tasks.
  const site = { ...from, imports: [], inHandlers: false };
  if (target.file !== undefined) {
    const path = findTasks(target.file, from, position);
    return cached(site, path, position, () => loadTasks(path, site));
  }
  const folder = findRole(target.name ?? '', site, position);
  const keywords = { position, when: [], tags: [], vars: new Map(), environment: [], settings: {} };
  return cached(site, [folder, target], position, async () => [
    useRole(await loadRole(folder, target, site, position), keywords, 'included', target),
  ]);
}

function readApply(args: Arguments, site: Site, position: Position): [Keywords | undefined, Site] {
  const apply = dictAt(args.written, 'apply');
  if (apply.size === 0) return [undefined, site];
  const asTasks = [apply];
  markOrigin(asTasks, position);
  validate('tasks', asTasks);
  checkKeys(apply, SHARED_KEYWORDS, '"apply"');
  return readKeywords(apply, site);
}

/** An include is loaded when it is reached, and beforehand too if its name holds no template. */
export function prepareInclude(
  all: Arguments,
  outer: Site,
  position: Position,
): Pick<Include, 'args' | 'apply' | 'load'> {
  const [apply, site] = readApply(all, { ...outer, included: true }, position);
  const args = { ...all, written: withoutOptions(all, ['apply']) };
  const load = (target: Target) => loadIncluded(target, site, position);
  if (holdsTemplate([args.written, ...args.computed])) {
    site.play.handlersKnown = false;
  } else {
    const target = resolveArguments(args, layered([]));
    site.play.pending.push(() =>
      load(target).catch((error) => {
        site.play.handlersKnown = false;
        excuse(error, site, position);
      }),
    );
  }
  return { args, apply, load };
}

/** An earlier task may write the file, or an including role may hold it, so a missing one is only a warning. */
export function checkIncludedVars(args: Arguments, site: Site, position: Position): void {
  const name = args.written.get('file');
  if (typeof name !== 'string') return;
  const folders = searchPath(site.role ? [site.role] : [], position, site.play.folder);
  try {
    checkVariables(loadVariables(findFile(folders, 'vars', name, position)), site);
  } catch (error) {
    if (!(error instanceof MissingError)) throw error;
    site.play.report(error, 'The task fails unless it is there by then.');
  }
}
