import { dirname, resolve as resolvePath } from 'node:path';
import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { validate } from '../source/schema.ts';
import type { Raw, Value } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { resolve, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { resolveArguments, withoutOptions } from './arguments.ts';
import { dictAt, holdsTemplate } from './fields.ts';
import { findRole } from './find-role.ts';
import { checkKeys, checkVariables, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { layered } from './layers.ts';
import { loadRole, useRole } from './roles.ts';
import { expandHome, findFile, kindOf, missingFile, searchPath } from './search.ts';
import { excuse, importing, MissingError, type Site } from './site.ts';
import { loadTasks } from './tasks.ts';
import type { Arguments, Include, Keywords, Node, Target } from './tree.ts';

/** Imports are read before any host is known, so their names see only the variables written around them. */
function early<T>(site: Site, evaluate: (scope: Scope) => T): T {
  const { play, role } = site;
  const magic = new Map([['playbook_dir', play.folder]]);
  if (role) magic.set('role_path', role.path).set('role_name', role.name);
  try {
    return evaluate(layered([magic, play.extraVars, ...site.vars, ...play.vars, ...site.defaults]));
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    throw new InputError(error.message, {
      position: error.position,
      remedy: 'This name is needed before any host is known. Set it with -e, or use include_tasks or include_role.',
    });
  }
}

export const resolveEarly = (raw: Raw, site: Site): Value => early(site, (scope) => resolve(raw, scope));

function findTasks(name: string, { play, role, inHandlers }: Site, position: Position): string {
  const inRole = role ? [inHandlers ? 'handlers' : 'tasks', 'tasks', '.'].map((part) => `${role.path}/${part}`) : [];
  const folders = [dirname(position.file), ...inRole, play.folder];
  const candidates = folders.map((folder) => resolvePath(folder, expandHome(name)));
  const found = candidates.find((path) => kindOf(path) === 'file');
  if (found === undefined) throw missingFile(name, candidates, position);
  return found;
}

/** `import_tasks` and `import_role` become part of the tree, and pass their keywords to all that they hold. */
export async function loadImport(action: string, args: Arguments, keywords: Keywords, site: Site): Promise<Node> {
  const { position } = keywords;
  const target: Target = early(site, (scope) => resolveArguments(args, action, scope));
  if (target.file !== undefined) {
    const path = findTasks(target.file, site, position);
    const tasks = await loadTasks(path, importing(site, path, position));
    return { ...keywords, kind: 'block', tasks, rescue: [], always: [] };
  }
  const role = await loadRole(findRole(target.name ?? '', site, position), target, site, position);
  return useRole(role, keywords, new Map(), target);
}

function cached<T>(cache: Map<string, T>, parts: unknown[], load: () => T): T {
  const key = JSON.stringify(parts);
  const value = cache.get(key) ?? load();
  cache.set(key, value);
  return value;
}

async function loadIncluded(target: Target, from: Site, position: Position): Promise<Node[]> {
  const { play, role, conditional } = from;
  // What a handler includes are ordinary tasks.
  const site = { ...from, imports: [], inHandlers: false };
  if (target.file !== undefined) {
    const path = findTasks(target.file, from, position);
    return cached(play.includedFiles, [path, role?.path, conditional], () => loadTasks(path, site));
  }
  const folder = findRole(target.name ?? '', site, position);
  const loading = cached(play.includedRoles, [folder, target, conditional], () =>
    loadRole(folder, target, site, position),
  );
  const keywords = { position, when: [], tags: [], vars: new Map(), environment: [], settings: {} };
  return [useRole(await loading, keywords, new Map(), target)];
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
  action: string,
  all: Arguments,
  outer: Site,
  position: Position,
): Pick<Include, 'args' | 'apply' | 'load'> {
  const [apply, site] = readApply(all, outer, position);
  const args = { ...all, written: withoutOptions(all, ['apply']) };
  const load = (target: Target) => loadIncluded(target, site, position);
  if (holdsTemplate([args.written, ...args.computed])) {
    site.play.handlersKnown = false;
  } else {
    const target = resolveArguments(args, action, layered([]));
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
    site.play.say('warning', `${error.message} The task fails unless it is there by then.`, position);
  }
}
