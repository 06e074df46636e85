import type { Dict, Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { contains, order } from '../python/compare.ts';
import { entries, isMapping, type Mapping, toDict, toKey, toMapping, tuple } from '../python/values.ts';
import { any, define, flag, list, mapping, optional, rest, string, type Table, unary } from './define.ts';
import { sortKey, without } from './list-filters.ts';

type ListMerge = (old: Value[], added: Value[]) => Value[];

const LIST_MERGES = new Map<string, ListMerge>([
  ['replace', (_, added) => added],
  ['keep', (old) => old],
  ['append', (old, added) => [...old, ...added]],
  ['prepend', (old, added) => [...added, ...old]],
  ['append_rp', (old, added) => [...without(old, added), ...added]],
  ['prepend_rp', (old, added) => [...added, ...without(old, added)]],
]);

function merge(base: Mapping, overrides: Mapping, recursive: boolean, mergeLists: ListMerge): Dict {
  const result = toDict(base);
  for (const [key, added] of entries(overrides)) {
    const old = result.get(key) ?? null;
    if (recursive && isMapping(old) && isMapping(added)) result.set(key, merge(old, added, recursive, mergeLists));
    else result.set(key, Array.isArray(old) && Array.isArray(added) ? mergeLists(old, added) : added);
  }
  return result;
}

export const pairs = unary(mapping, (value) => entries(value).map(tuple));
const key_name = optional(string, 'key');
const value_name = optional(string, 'value');

export const dictFilters: Table = {
  items: pairs,
  combine: define(
    { terms: rest, recursive: optional(flag, false), list_merge: optional(string, 'replace') },
    (args) => {
      const mergeLists =
        LIST_MERGES.get(args.list_merge) ??
        fail(`There is no list_merge '${args.list_merge}'.`, `Use one of: ${[...LIST_MERGES.keys()].join(', ')}.`);
      const mappings = args.terms
        .flat()
        .filter((term) => term !== null)
        .map(toMapping);
      return mappings.reduce((base, overrides) => merge(base, overrides, args.recursive, mergeLists), new Map());
    },
  ),
  dict2items: define({ value: mapping, key_name, value_name }, ({ value, key_name, value_name }) => {
    return entries(value).map(
      ([key, item]) =>
        new Map([
          [key_name, key],
          [value_name, item],
        ]),
    );
  }),
  items2dict: define({ value: list, key_name, value_name }, ({ value, key_name, value_name }) => {
    const field = (item: Mapping, name: string) =>
      contains(item, name) ? (item.get(name) ?? null) : fail(`The filter 'items2dict' needs '${name}' in every item.`);
    return new Map(value.map(toMapping).map((item) => [toKey(field(item, key_name)), field(item, value_name)]));
  }),
  dictsort: define(
    { value: mapping, case_sensitive: optional(flag, false), by: optional(any, 'key'), reverse: optional(flag, false) },
    ({ value, case_sensitive, by, reverse }) => {
      if (by !== 'key' && by !== 'value') fail("The filter 'dictsort' sorts by 'key' or by 'value'.");
      const key = (pair: Value[]) => sortKey(pair, { attribute: by === 'key' ? 0n : 1n, case_sensitive });
      return entries(value)
        .map(tuple)
        .sort((a, b) => order(key(a), key(b)) * (reverse ? -1 : 1));
    },
  ),
};
