import { join } from 'node:path';
import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { validate } from '../source/schema.ts';
import { type Raw, type RawDict, toJson } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { toText } from '../template/index.ts';
import { validationTask } from './argument-specs.ts';
import { resolveEarly } from './early.ts';
import { at, dictAt, listAt, written } from './fields.ts';
import { findRole } from './find-role.ts';
import { checkVariables, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { addLibrary } from './library.ts';
import { kindOf, missingFile, namesIn } from './search.ts';
import { excuse, importing, type Site } from './site.ts';
import { loadTasks, readTask } from './tasks.ts';
import type { Keywords, Role, RoleFolder, RoleUse, Target } from './tree.ts';

const EXTENSIONS = ['.yml', '.yaml', '.json', ''];
const ENTRY_KEYWORDS = [...SHARED_KEYWORDS, 'role'];

/** A role's `main` file may be left out; one that is asked for by name may not. */
function findPart(role: RoleFolder, part: string, name: string | undefined, position: Position): string | undefined {
  const candidates = EXTENSIONS.map((extension) => join(role.path, part, (name ?? 'main') + extension));
  const found = candidates.find(kindOf);
  if (found === undefined && name !== undefined && name !== 'main') throw missingFile(name, candidates, position);
  return found;
}

/** Highest precedence first: of a folder's files, the last by name wins. */
function variablesAt(path: string | undefined, site: Site): RawDict[] {
  if (path === undefined) return [];
  if (kindOf(path) === 'file') return [checkVariables(loadVariables(path), site)];
  const names = namesIn(path).filter((name) => /^[^.]+$|^[^.].*\.(?:ya?ml|json)$/.test(name) && !name.endsWith('~'));
  return names.reverse().flatMap((name) => variablesAt(join(path, name), site));
}

function loadMeta(role: RoleFolder, position: Position): RawDict {
  const path = findPart(role, 'meta', undefined, position);
  const meta = path ? loadVariables(path) : new Map();
  validate('role-meta', meta);
  return meta;
}

/** A file of its own is read in place of what the role's metadata says. */
function argumentSpecsOf(role: RoleFolder, meta: RawDict): RawDict {
  const path = EXTENSIONS.map((extension) => join(role.path, 'meta', `argument_specs${extension}`)).find(kindOf);
  return dictAt(path ? loadVariables(path) : meta, 'argument_specs');
}

export async function loadRole(
  folder: RoleFolder,
  target: Target,
  outer: Site,
  position: Position,
  parameters: RawDict = new Map(),
): Promise<Role> {
  addLibrary(folder.path, outer.play);
  const find = (part: string, name: string | undefined) => findPart(folder, part, name, position);
  const defaults = variablesAt(find('defaults', target.defaults_from), { ...outer, role: folder });
  const vars = variablesAt(find('vars', target.vars_from), { ...outer, role: folder });
  const tasks = find('tasks', target.tasks_from);
  const handlers = find('handlers', target.handlers_from);
  const meta = loadMeta(folder, position);

  const site: Site = {
    ...importing(outer, tasks ?? folder.path, position),
    role: folder,
    vars: [...outer.vars, ...vars],
    defaults: [...defaults, ...outer.defaults],
    collections: [...(folder.collection ? [folder.collection] : []), ...listAt(meta, 'collections').map(written)],
    inHandlers: false,
  };
  const dependencies = await readRoleEntries(listAt(meta, 'dependencies'), site, 'dependency');
  const specs = target.rolespec_validate === false ? new Map() : argumentSpecsOf(folder, meta);
  const validation = validationTask(folder, specs, target.tasks_from ?? 'main', parameters);
  const nearestFirst = dependencies.map((use) => use.role).reverse();
  return {
    ...folder,
    defaults: [...defaults, ...nearestFirst.flatMap((role) => role.defaults)],
    vars: [...vars, ...nearestFirst.flatMap((role) => role.vars)],
    tasks: [
      ...dependencies,
      ...(validation ? [await readTask(validation, site)] : []),
      ...(tasks ? await loadTasks(tasks, site) : []),
    ],
    handlers: handlers ? await loadTasks(handlers, { ...site, inHandlers: true }) : [],
    allowDuplicates: meta.get('allow_duplicates') === true,
  };
}

export function useRole(
  role: Role,
  keywords: Keywords,
  origin: RoleUse['origin'],
  target: Target,
  parameters: RawDict = new Map(),
): RoleUse {
  const { when, tags, vars } = keywords;
  const byTask = origin === 'imported' || origin === 'included';
  const conditions = when.map(({ test }) => test);
  const sameness = [role.path, target.tasks_from ?? 'main', byTask, parameters, vars, tags, conditions];
  const identity = JSON.stringify(toJson(sameness));
  const allowDuplicates = target.allow_duplicates ?? role.allowDuplicates;
  return { ...keywords, kind: 'role', role, parameters, identity, origin, public: target.public, allowDuplicates };
}

/** A play's `roles` or a role's `dependencies`. A key that is no keyword is a parameter. */
export async function readRoleEntries(entries: Raw[], outer: Site, origin: RoleUse['origin']): Promise<RoleUse[]> {
  const uses: RoleUse[] = [];
  for (const [index, entry] of entries.entries()) {
    const position = at(entries, index);
    const dict: RawDict = entry instanceof Map ? entry : new Map([['role', entry]]);
    if (dict !== entry) markOrigin(dict, position);
    const name = dict.get('role') ?? dict.get('name') ?? null;
    if (name === null) throw new InputError('This entry names no role.', { position, remedy: 'Add "role: NAME".' });

    const parameters = new Map([...dict].filter(([key]) => !ENTRY_KEYWORDS.includes(String(key))));
    markOrigin(parameters, position);
    const [keywords, inner] = readKeywords(dict, outer);
    const site = { ...inner, vars: [checkVariables(parameters, inner), ...inner.vars] };
    try {
      const folder = findRole(toText(resolveEarly(name, site)), site, position);
      uses.push(useRole(await loadRole(folder, {}, site, position, parameters), keywords, origin, {}, parameters));
    } catch (error) {
      // The rest of the play may need its defaults and handlers, so no condition makes up for a role that is missing.
      excuse(error, { ...site, conditional: false }, position);
      site.play.handlersKnown = false;
    }
  }
  return uses;
}
