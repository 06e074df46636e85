import { didYouMean } from '../../source/suggest.ts';
import type { Value } from '../../source/value.ts';
import { UnsupportedError } from '../errors.ts';
import { Callable, OMIT } from '../python/markers.ts';
import { typeName } from '../python/values.ts';
import { addressFilters, addressTests } from './addresses.ts';
import { dictMethods, listMethods } from './collection-methods.ts';
import type { Builtin, Context, Kind, Table } from './define.ts';
import { dictFilters } from './dict-filters.ts';
import { encodingFilters } from './encoding-filters.ts';
import { functions } from './functions.ts';
import { generalFilters } from './general-filters.ts';
import { listFilters } from './list-filters.ts';
import { lookups } from './lookups.ts';
import { pathFilters } from './path-filters.ts';
import { patternFilters, patternTests } from './patterns.ts';
import { selectionFilters } from './selection-filters.ts';
import { serialFilters } from './serial-filters.ts';
import { stringMethods } from './string-methods.ts';
import { tests } from './tests.ts';
import { textFilters } from './text-filters.ts';
import { versionTests } from './versions.ts';

// Maps, so that a name such as `constructor` finds nothing.
const merge = (...tables: Table[]) => new Map(tables.flatMap((table) => Object.entries(table)));

const BUILTINS: Record<Kind, Map<string, Builtin>> = {
  filter: merge(
    generalFilters,
    listFilters,
    selectionFilters,
    dictFilters,
    textFilters,
    patternFilters,
    pathFilters,
    encodingFilters,
    serialFilters,
    addressFilters,
  ),
  test: merge(tests, patternTests, versionTests, addressTests),
  lookup: merge(lookups),
};
const FUNCTIONS = merge(functions);
const METHODS = new Map([
  ['str', merge(stringMethods)],
  ['list', merge(listMethods)],
  ['dict', merge(dictMethods)],
]);

export function findBuiltin(kind: Kind, name: string): Builtin {
  const shortName = name.replace(/^ansible\.(?:builtin|legacy|utils|netcommon)\./, '');
  const builtin = BUILTINS[kind].get(shortName);
  if (builtin) return builtin;
  throw new UnsupportedError(`Baton has no ${kind} named '${name}'.`, {
    remedy: didYouMean(shortName, BUILTINS[kind].keys()) ?? 'Use one that docs/templates.md lists.',
  });
}

/** What a name means when no variable has it. */
export function findGlobal(name: string, context: Context): Value | undefined {
  if (name === 'omit') return OMIT;
  const builtin = FUNCTIONS.get(name);
  return builtin && new Callable((positional, named) => builtin(positional, named, context, `function '${name}'`));
}

export function findMethod(subject: Value, name: string, context: Context): Callable | undefined {
  const builtin = METHODS.get(typeName(subject))?.get(name);
  if (!builtin) return undefined;
  return new Callable((positional, named) => builtin([subject, ...positional], named, context, `method '${name}'`));
}
