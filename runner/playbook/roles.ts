import { join } from 'node:path';
import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { validate } from '../source/schema.ts';
import { type Raw, type RawDict, toJson } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { toText } from '../template/index.ts';
import { at, listAt } from './fields.ts';
import { findRole } from './find-role.ts';
import { resolveEarly } from './includes.ts';
import { checkKeys, checkVariables, readKeywords, SHARED_KEYWORDS, UNSUPPORTED_KEYWORDS } from './keywords.ts';
import { kindOf, missingFile, namesIn } from './search.ts';
import { importing, type Site } from './site.ts';
import { loadTasks } from './tasks.ts';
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

function loadMeta(role: RoleFolder, site: Site, position: Position): RawDict {
  const path = findPart(role, 'meta', undefined, position);
  const meta = path ? loadVariables(path) : new Map();
  validate('role-meta', meta);
  if (meta.has('argument_specs') || kindOf(join(role.path, 'meta', 'argument_specs.yml'))) {
    site.play.say('warning', `Baton does not check the argument_specs of the role ${role.name}.`, position);
  }
  return meta;
}

export async function loadRole(folder: RoleFolder, target: Target, outer: Site, position: Position): Promise<Role> {
  const find = (part: string, name: string | undefined) => findPart(folder, part, name, position);
  const defaults = variablesAt(find('defaults', target.defaults_from), outer);
  const vars = variablesAt(find('vars', target.vars_from), outer);
  const tasks = find('tasks', target.tasks_from);
  const handlers = find('handlers', target.handlers_from);
  const meta = loadMeta(folder, outer, position);

  const site: Site = {
    ...importing(outer, tasks ?? folder.path, position),
    role: folder,
    vars: [...outer.vars, ...vars],
    defaults: [...defaults, ...outer.defaults],
    inHandlers: false,
  };
  const dependencies = await readRoleEntries(listAt(meta, 'dependencies'), site);
  const nearestFirst = dependencies.map((use) => use.role).reverse();
  return {
    ...folder,
    defaults: [...defaults, ...nearestFirst.flatMap((role) => role.defaults)],
    vars: [...vars, ...nearestFirst.flatMap((role) => role.vars)],
    tasks: [...dependencies, ...(tasks ? await loadTasks(tasks, site) : [])],
    handlers: handlers ? await loadTasks(handlers, { ...site, inHandlers: true }) : [],
    allowDuplicates: meta.get('allow_duplicates') === true,
  };
}

export function useRole(role: Role, keywords: Keywords, parameters: RawDict, target: Target): RoleUse {
  const { when, tags, vars } = keywords;
  const sameness = [role.path, target.tasks_from ?? 'main', parameters, vars, tags, when.map(({ test }) => test)];
  const identity = JSON.stringify(toJson(sameness));
  const allowDuplicates = target.allow_duplicates ?? role.allowDuplicates;
  return { ...keywords, kind: 'role', role, parameters, identity, allowDuplicates };
}

/** A play's `roles` or a role's `dependencies`. A key that is no keyword is a parameter. */
export async function readRoleEntries(entries: Raw[], outer: Site): Promise<RoleUse[]> {
  const uses: RoleUse[] = [];
  for (const [index, entry] of entries.entries()) {
    const position = at(entries, index);
    const dict: RawDict = entry instanceof Map ? entry : new Map([['role', entry]]);
    if (dict !== entry) markOrigin(dict, position);
    const name = dict.get('role') ?? dict.get('name') ?? null;
    if (name === null) throw new InputError('This entry names no role.', { position, remedy: 'Add "role: NAME".' });

    const isParameter = (key: string) => !ENTRY_KEYWORDS.includes(key) && !UNSUPPORTED_KEYWORDS.includes(key);
    const parameters = new Map([...dict].filter(([key]) => isParameter(String(key))));
    markOrigin(parameters, position);
    checkKeys(dict, [...ENTRY_KEYWORDS, ...Array.from(parameters.keys(), String)], 'a role');
    const [keywords, inner] = readKeywords(dict, outer);
    const site = { ...inner, vars: [checkVariables(parameters, inner), ...inner.vars] };
    const folder = findRole(toText(resolveEarly(name, site)), site, position);
    uses.push(useRole(await loadRole(folder, {}, site, position), keywords, parameters, {}));
  }
  return uses;
}
