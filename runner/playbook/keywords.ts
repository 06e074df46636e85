import { InputError } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import { type RawDict, Template } from '../source/value.ts';
import { UnsupportedError } from '../template/index.ts';
import { resolveEarly } from './early.ts';
import { at, dictAt, holdsTemplate, listAt, oneOrMany, written } from './fields.ts';
import { checkBecomeMethod, checkConnection } from './logins.ts';
import { mainName } from './module-names.ts';
import { excusing, type Site } from './site.ts';
import { checkConditions, checkTemplates, FaultyTemplate } from './syntax.ts';
import { isSelected, tagsIn } from './tags.ts';
import { type Condition, type Keywords, SETTINGS, type Settings } from './tree.ts';

/** Allowed on roles, blocks and tasks alike. */
export const SHARED_KEYWORDS = [
  ...SETTINGS,
  ...['name', 'when', 'tags', 'vars', 'environment', 'collections', 'module_defaults', 'debugger'],
];

export function checkKeys(dict: RawDict, allowed: readonly string[], what: string, remedy?: string): void {
  const key = Array.from(dict.keys(), String).find((each) => !allowed.includes(each));
  if (key === undefined) return;
  throw new InputError(`"${key}" is not a keyword of ${what}.`, {
    position: at(dict, key),
    remedy: didYouMean(key, allowed) ?? remedy,
  });
}

export function readConditions(dict: RawDict, key: string): Condition[] {
  return oneOrMany(dict.get(key)).map((test) => ({ test, position: at(dict, key) }));
}

function readTags(dict: RawDict, site: Site): Keywords['tags'] {
  const tags = tagsIn(dict.get('tags'));
  return site.included || !holdsTemplate(tags) ? tags : tagsIn(resolveEarly(tags, site));
}

/** A module's nearest defaults replace those further out. No module of Baton's is in a `group/`. */
function readModuleDefaults(dict: RawDict, site: Site): Site['moduleDefaults'] {
  if (!dict.has('module_defaults')) return site.moduleDefaults;
  const defaults = new Map(site.moduleDefaults);
  for (const entry of oneOrMany(dict.get('module_defaults'))) {
    const modules = entry instanceof Template ? resolveEarly(entry, site) : entry;
    if (!(modules instanceof Map)) {
      throw new InputError('"module_defaults" must map modules to their options.', {
        position: at(dict, 'module_defaults'),
      });
    }
    for (const [key, options] of modules) {
      defaults.set(mainName(String(key), site.play) ?? String(key).replace(/.*\./, ''), options);
    }
  }
  return defaults;
}

/** Variables are evaluated only if they are read, so one that Baton cannot evaluate is a warning, as is any in a role. */
export function checkVariables(vars: RawDict, site: Site): RawDict {
  for (const [name, value] of vars) {
    try {
      checkTemplates(value);
    } catch (error) {
      if (!(error instanceof UnsupportedError) || (error instanceof FaultyTemplate && !site.role)) throw error;
      error.position ??= at(vars, String(name));
      site.play.report(error, `A task that reads "${name}" fails.`);
    }
  }
  return vars;
}

/** The keywords that pass to whatever lies inside, and the site at which that is loaded. */
export function readKeywords(dict: RawDict, outer: Site, isTask = false): [Keywords, Site] {
  const settings: Settings = {};
  for (const key of SETTINGS) {
    const value = dict.get(key) ?? undefined;
    if (value !== undefined) settings[key] = value;
  }
  const vars = checkVariables(dictAt(dict, 'vars'), outer);
  const inside = { ...outer, vars: [vars, ...outer.vars] };
  const keywords: Keywords = {
    position: at(dict),
    when: readConditions(dict, 'when'),
    tags: readTags(dict, inside),
    vars,
    environment: oneOrMany(dict.get('environment')),
    settings,
  };
  const tags = [...new Set([...outer.tags, ...keywords.tags.map(written)])];
  const site: Site = {
    ...inside,
    tags,
    moduleDefaults: readModuleDefaults(dict, inside),
    collections: [...new Set([...listAt(dict, 'collections').map(written), ...outer.collections])],
    conditional: outer.conditional || keywords.when.length > 0 || (isTask && !isSelected(tags, outer.play)),
  };

  // Only an earlier condition can keep this one from being evaluated.
  const judged = { ...outer, conditional: outer.conditional || keywords.when.length > 1 };
  excusing(judged, keywords.position, () => checkConditions(keywords.when));
  checkSettings(dict, keywords, site);
  for (const name of oneOrMany(settings.notify)) {
    if (typeof name === 'string') site.play.notifications.push({ name, position: at(dict, 'notify'), site });
  }
  return [keywords, site];
}

function checkSettings(dict: RawDict, { position, environment, settings }: Keywords, site: Site): void {
  const { become_method, connection } = settings;
  excusing(site, position, () => {
    checkTemplates([dict.get('name') ?? null, ...environment, ...Object.values(settings)]);
    if (typeof become_method === 'string') checkBecomeMethod(become_method, at(dict, 'become_method'));
    if (typeof connection === 'string') checkConnection(connection, at(dict, 'connection'));
  });
  if ((dict.get('debugger') ?? 'never') === 'never') return;
  const error = new UnsupportedError('Baton has no debugger.', { position: at(dict, 'debugger') });
  site.play.report(error, 'The run goes on without one.');
}
