import { InputError } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import type { RawDict } from '../source/value.ts';
import { checkCondition, checkSyntax, UnsupportedError } from '../template/index.ts';
import { at, dictAt, holdsTemplate, oneOrMany } from './fields.ts';
import { excuse, type Site } from './site.ts';
import { type Condition, type Keywords, SETTINGS, type Settings } from './tree.ts';

/** Allowed on roles, blocks and tasks alike. `collections` only widens the search for modules, so it changes nothing. */
export const SHARED_KEYWORDS = [...SETTINGS, 'name', 'when', 'tags', 'vars', 'environment', 'collections'];

/** Keywords of Ansible's that Baton lacks. */
export const UNSUPPORTED_KEYWORDS = [
  'async',
  'become_exe',
  'become_flags',
  'debugger',
  'fact_path',
  'force_handlers',
  'gather_timeout',
  'max_fail_percentage',
  'module_defaults',
  'order',
  'poll',
  'timeout',
  'vars_prompt',
];

export function checkKeys(dict: RawDict, allowed: readonly string[], what: string, remedy?: string): void {
  for (const key of Array.from(dict.keys(), String)) {
    if (allowed.includes(key)) continue;
    const position = at(dict, key);
    if (UNSUPPORTED_KEYWORDS.includes(key)) {
      throw new UnsupportedError(`Baton does not support the keyword "${key}".`, { position });
    }
    throw new InputError(`"${key}" is not a keyword of ${what}.`, {
      position,
      remedy: didYouMean(key, allowed) ?? remedy,
    });
  }
}

export function readConditions(dict: RawDict, key: string): Condition[] {
  return oneOrMany(dict.get(key)).map((test) => ({ test, position: at(dict, key) }));
}

export function checkConditions(conditions: readonly Condition[]): void {
  for (const { test, position } of conditions) checkCondition(test, position);
}

function readTags(dict: RawDict): string[] {
  const tags = oneOrMany(dict.get('tags')).flat();
  if (holdsTemplate(tags)) {
    throw new UnsupportedError('Baton does not support templates in tags.', { position: at(dict, 'tags') });
  }
  return tags.flatMap((tag) => String(tag).split(',')).map((tag) => tag.trim());
}

/** Variables are evaluated only if they are read, so one that Baton cannot evaluate is a warning. */
export function checkVariables(vars: RawDict, site: Site): RawDict {
  for (const [name, value] of vars) {
    try {
      checkSyntax(value);
    } catch (error) {
      if (!(error instanceof UnsupportedError)) throw error;
      const text = `${error.message} A task that reads "${name}" fails.`;
      site.play.say('warning', text, error.position ?? at(vars, String(name)));
    }
  }
  return vars;
}

/** The keywords that pass to whatever lies inside, and the site at which that is loaded. */
export function readKeywords(dict: RawDict, outer: Site): [Keywords, Site] {
  const settings: Settings = {};
  for (const key of SETTINGS) {
    const value = dict.get(key) ?? undefined;
    if (value !== undefined) settings[key] = value;
  }
  const keywords: Keywords = {
    position: at(dict),
    when: readConditions(dict, 'when'),
    tags: readTags(dict),
    vars: checkVariables(dictAt(dict, 'vars'), outer),
    environment: oneOrMany(dict.get('environment')),
    settings,
  };
  const site = {
    ...outer,
    vars: [keywords.vars, ...outer.vars],
    conditional: outer.conditional || keywords.when.length > 0,
  };

  try {
    checkConditions(keywords.when);
  } catch (error) {
    // Only an earlier condition can keep this one from being evaluated.
    excuse(error, { ...outer, conditional: outer.conditional || keywords.when.length > 1 }, keywords.position);
  }
  try {
    checkSyntax([dict.get('name') ?? null, ...keywords.environment, ...Object.values(settings)]);
    if (typeof settings.become_method === 'string')
      checkBecomeMethod(settings.become_method, at(dict, 'become_method'));
  } catch (error) {
    excuse(error, site, keywords.position);
  }
  for (const name of oneOrMany(settings.notify)) {
    if (typeof name === 'string') site.play.notifications.push({ name, position: at(dict, 'notify'), site });
  }
  return [keywords, site];
}

export function checkBecomeMethod(method: string, position: Keywords['position']): void {
  if (method.replace(/^ansible\.builtin\./, '') === 'sudo') return;
  throw new UnsupportedError(`Baton does not support the become method "${method}".`, {
    position,
    remedy: 'Use sudo, or log in as the user that the tasks need.',
  });
}
