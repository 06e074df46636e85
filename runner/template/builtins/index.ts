import { didYouMean } from '../../source/suggest.ts';
import { LazyDict, type Value } from '../../source/value.ts';
import { UnsupportedError } from '../errors.ts';
import { commandLookups } from '../lookups/commands.ts';
import { fileLookups } from '../lookups/files.ts';
import { loopLookups } from '../lookups/loops.ts';
import { password } from '../lookups/password.ts';
import { tableLookups } from '../lookups/tables.ts';
import { variableLookups } from '../lookups/variables.ts';
import { getItem } from '../python/access.ts';
import { attributesOf, Callable, OMIT, Undefined } from '../python/markers.ts';
import { isMapping, typeName } from '../python/values.ts';
import { addressFilters } from './address-filters.ts';
import { addressTests } from './address-tests.ts';
import { certificateFilters } from './certificates.ts';
import { dictMethods, fromKeys, listMethods, tupleMethods } from './collection-methods.ts';
import { any, type Builtin, type Context, define, type Kind, string, type Table, unary } from './define.ts';
import { dictFilters } from './dict-filters.ts';
import { encodingFilters } from './encoding-filters.ts';
import { fileTests } from './file-tests.ts';
import { functions } from './functions.ts';
import { generalFilters } from './general-filters.ts';
import { jsonQuery } from './json-query.ts';
import { layoutFilters } from './layout-filters.ts';
import { listFilters } from './list-filters.ts';
import { markupFilters } from './markup-filters.ts';
import { numberFilters, numberMethods } from './number-filters.ts';
import { pathFilters } from './path-filters.ts';
import { patternFilters, patternTests } from './patterns.ts';
import { secretFilters, secretTests } from './secrets.ts';
import { selectionFilters } from './selection-filters.ts';
import { serialFilters } from './serial-filters.ts';
import { shapeFilters } from './shape-filters.ts';
import { stringMethods } from './string-methods.ts';
import { tests } from './tests.ts';
import { textFilters } from './text-filters.ts';
import { timeFilters } from './time.ts';
import { urlFilters, urlTests } from './urls.ts';
import { versionFilters, versionTests } from './versions.ts';

// Maps, so that a name such as `constructor` finds nothing.
const merge = (...tables: Table[]) => new Map(tables.flatMap((table) => Object.entries(table)));

const shortName = (name: string) =>
  name.replace(/^(?:ansible\.(?:builtin|legacy|utils|netcommon)|community\.(?:general|crypto))\./, '');
const named = (kind: Kind, name: string) => BUILTINS[kind].get(name) ?? BUILTINS[kind].get(shortName(name));
const exists = (kind: Kind) => unary(string, (name) => named(kind, name) !== undefined);

const attr = define({ value: any, name: string }, ({ value, name }, context) => {
  const found = findMethod(value, name, context) ?? (isMapping(value) ? undefined : getItem(value, name));
  return found === undefined ? Undefined.named(`The attribute '${name}'`) : found;
});

export const BUILTINS: Record<Kind, Map<string, Builtin>> = {
  filter: merge(
    generalFilters,
    numberFilters,
    listFilters,
    shapeFilters,
    selectionFilters,
    dictFilters,
    textFilters,
    layoutFilters,
    markupFilters,
    patternFilters,
    pathFilters,
    urlFilters,
    encodingFilters,
    serialFilters,
    timeFilters,
    secretFilters,
    certificateFilters,
    versionFilters,
    addressFilters,
    { attr, json_query: jsonQuery },
  ),
  test: merge(tests, patternTests, versionTests, fileTests, urlTests, secretTests, addressTests, {
    filter: exists('filter'),
    test: exists('test'),
  }),
  lookup: merge(variableLookups, fileLookups, tableLookups, commandLookups, loopLookups, { password }),
};
export const FUNCTIONS = merge(functions);
export const METHODS = new Map([
  ['str', merge(stringMethods)],
  ['list', merge(listMethods)],
  ['tuple', merge(tupleMethods)],
  ['dict', merge(dictMethods)],
  ['int', merge(numberMethods)],
  ['float', merge(numberMethods)],
]);

export function findBuiltin(kind: Kind, name: string): Builtin {
  const builtin = named(kind, name);
  if (builtin) return builtin;
  throw new UnsupportedError(`Baton has no ${kind} named '${name}'.`, {
    remedy: didYouMean(shortName(name), BUILTINS[kind].keys()) ?? 'Use one that docs/templates.md lists.',
  });
}

/** What a name means when no variable has it. */
export function findGlobal(name: string, context: Context): Value | undefined {
  if (name === 'omit') return OMIT;
  if (name === 'vars')
    return new LazyDict(
      () => context.names(),
      (key) => context.variable(String(key)),
    );
  const builtin = FUNCTIONS.get(name);
  const fromkeys = () => (name === 'dict' ? new Callable(bind(fromKeys, "method 'fromkeys'", context)) : undefined);
  return builtin && new Callable(bind(builtin, `function '${name}'`, context), attributesOf({ fromkeys }));
}

export function findMethod(subject: Value, name: string, context: Context): Callable | undefined {
  const builtin = METHODS.get(typeName(subject))?.get(name);
  return builtin && new Callable(bind(builtin, `method '${name}'`, context, [subject]));
}

function bind(builtin: Builtin, label: string, context: Context, subject: Value[] = []): Callable['call'] {
  return (positional, named) => Undefined.catching(() => builtin([...subject, ...positional], named, context, label));
}
