import { settingNamed } from '../../source/config/settings.ts';
import type { Value } from '../../source/value.ts';
import { sourceWarnings } from '../../source/warnings.ts';
import {
  any,
  type Context,
  define,
  nullable,
  optional,
  possiblyUndefined,
  rest,
  string,
  type Table,
} from '../builtins/define.ts';
import { environmentVariable } from '../controller.ts';
import { choose, fail } from '../errors.ts';
import { Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { entries, isMapping, toDict, toList, toMapping, typeName, wrongType } from '../python/values.ts';
import { pythonRegExp } from '../regex.ts';

/** The variable whose keys are host patterns, and whose values are the names of the hosts that they match. */
export const HOST_PATTERNS = '_baton_host_patterns';

function namesMatching(pattern: string, context: Context): string[] {
  const compiled = pythonRegExp(pattern);
  return [...context.names()].filter((name) => compiled.test(name));
}

/** Does what the user chose for a problem that need not stop the run. */
function complain(way: string, quietWay: string, message: string): void {
  const warn = () => sourceWarnings.emit('warning', message, undefined);
  choose<() => unknown>('way to go on named', way, { error: () => fail(message), warn, [quietWay]: () => {} })();
}

function mergeValues(old: Value, added: Value, path: string, override: string): Value {
  if (Array.isArray(old) && Array.isArray(added)) return [...old, ...added];
  if (!isMapping(old) || !isMapping(added)) {
    complain(override, 'ignore', `Two of the variables to merge set '${path}'.`);
    return added;
  }
  const result = toDict(old);
  for (const [key, item] of entries(added)) {
    result.set(key, result.has(key) ? mergeValues(result.get(key) ?? null, item, toText(key), override) : item);
  }
  return result;
}

const mergeVariables = define(
  {
    terms: rest,
    pattern_type: optional(string, 'regex'),
    initial_value: nullable(any),
    override: optional(string, 'error'),
  },
  ({ terms, pattern_type, initial_value, override }, context) =>
    terms.map(string.read).map((term) => {
      const literal = term.replace(/\W/g, '\\$&');
      const pattern = choose('pattern_type', pattern_type, {
        regex: term,
        prefix: `^${literal}`,
        suffix: `${literal}$`,
      });
      const values = namesMatching(pattern, context)
        .sort()
        .map((name) => context.variable(name) ?? null);
      if (initial_value !== undefined) values.unshift(initial_value);
      const kind = Array.isArray(values[0]) ? 'list' : 'dict';
      for (const value of values) if (typeName(value) !== kind) wrongType(`a ${kind} to merge`, value);
      return values.length > 0 ? values.reduce((old, added) => mergeValues(old, added, '', override)) : null;
    }),
);

export const variableLookups: Table = {
  env: define({ terms: rest, default: optional(possiblyUndefined, '') }, (args) =>
    args.terms.map((name) => environmentVariable(toText(name)) ?? args.default),
  ),
  vars: define({ terms: rest, default: optional<Value | undefined>(any, undefined) }, (args, context) =>
    args.terms.map(string.read).map((name) => {
      const value = context.variable(name);
      if (value !== undefined) return value;
      return args.default === undefined ? Undefined.named(`'${name}'`, name, () => context.names()) : args.default;
    }),
  ),
  varnames: define({ terms: rest }, ({ terms }, context) =>
    terms.flatMap((term) => namesMatching(string.read(term), context)),
  ),
  merge_variables: mergeVariables,
  inventory_hostnames: define({ terms: rest }, ({ terms }, context) => {
    const patterns =
      context.variable(HOST_PATTERNS) ?? fail('The inventory is not known here.', 'Use this lookup in a task.');
    return toList(toMapping(patterns).get(terms.flat().map(toText).join(',')) ?? []);
  }),
  config: define({ terms: rest, on_missing: optional(string, 'error') }, ({ terms, on_missing }) =>
    terms.map(string.read).flatMap((name) => {
      const value = settingNamed(name);
      if (value === undefined) complain(on_missing, 'skip', `Baton has no setting named ${name}.`);
      return value === undefined ? [] : [value];
    }),
  ),
};
