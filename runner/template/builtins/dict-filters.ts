import type { Dict, Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { equal } from '../python/compare.ts';
import { toText } from '../python/text.ts';
import { without } from '../python/value-set.ts';
import { entries, isMapping, type Mapping, toDict, toKey, toMapping, tuple } from '../python/values.ts';
import { pythonRegExp } from '../regex.ts';
import { any, define, list, mapping, off, optional, rest, string, type Table, unary } from './define.ts';
import { sortedBy, sortKey } from './list-filters.ts';
import { elementsOf } from './shape-filters.ts';

type ListMerge = (old: Value[], added: Value[]) => Value[];

const LIST_MERGES: Record<string, ListMerge> = {
  replace: (_, added) => added,
  keep: (old) => old,
  append: (old, added) => [...old, ...added],
  prepend: (old, added) => [...added, ...old],
  append_rp: (old, added) => [...without(old, added), ...added],
  prepend_rp: (old, added) => [...added, ...without(old, added)],
};

/** Later mappings override earlier ones, and none is changed. */
function merge(mappings: Mapping[], how: { recursive: boolean; list_merge: string }): Dict {
  const mergeLists = choose('list_merge', how.list_merge, LIST_MERGES);
  const result: Dict = new Map();
  for (const overrides of mappings) {
    // Ansible appends nothing when a mapping meets its equal.
    if (/^(?:append|prepend)$/.test(how.list_merge) && result.size > 0 && equal(overrides, result)) continue;
    for (const [key, added] of entries(overrides)) {
      const old = result.get(key) ?? null;
      if (how.recursive && isMapping(old) && isMapping(added)) result.set(key, merge([old, added], how));
      else result.set(key, Array.isArray(old) && Array.isArray(added) ? mergeLists(old, added) : added);
    }
  }
  return result;
}

function field(item: Value, name: Value): Value {
  const value = toMapping(item).get(toKey(name));
  return value === undefined ? fail(`Every item needs the key '${toText(name)}'.`) : value;
}

function keyedBy(items: Value[], key: Value, allowsRepeats: boolean): Dict {
  const result: Dict = new Map(items.map((item) => [toKey(field(item, key)), item]));
  return allowsRepeats || result.size === items.length ? result : fail(`Two items have the same '${toText(key)}'.`);
}

export const pairs = unary(mapping, (value) => entries(value).map(tuple));
const key_name = optional(string, 'key');
const value_name = optional(string, 'value');
const merging = { terms: rest, recursive: off, list_merge: optional(string, 'replace') };

export function toItems(value: Mapping, keyName = 'key', valueName = 'value'): Value[] {
  return entries(value).map(([key, item]) => new Map<string, Value>().set(keyName, key).set(valueName, item));
}

function keyFilter(keeps: boolean) {
  return define({ value: list, target: any, matching_parameter: optional(string, 'equal') }, (args) => {
    const targets = [args.target].flat().map(string.read);
    const matches = choose<(key: string, target: string) => boolean>('matching_parameter', args.matching_parameter, {
      equal: (key, target) => key === target,
      starts_with: (key, target) => key.startsWith(target),
      ends_with: (key, target) => key.endsWith(target),
      regex: (key, target) => pythonRegExp(target, 'y').test(key),
    });
    const isKept = (key: Value) => targets.some((target) => matches(toText(key), target)) === keeps;
    return args.value.map((item) => new Map(entries(toMapping(item)).filter(([key]) => isKept(key))));
  });
}

export const dictFilters: Table = {
  items: pairs,
  combine: define(merging, (args) =>
    merge(
      args.terms
        .flat()
        .filter((term) => term !== null)
        .map(toMapping),
      args,
    ),
  ),
  dict2items: define({ value: mapping, key_name, value_name }, (args) =>
    toItems(args.value, args.key_name, args.value_name),
  ),
  items2dict: define(
    { value: list, key_name, value_name },
    ({ value, key_name, value_name }) =>
      new Map(value.map((item) => [toKey(field(item, key_name)), field(item, value_name)])),
  ),
  dictsort: define({ value: mapping, case_sensitive: off, by: optional(string, 'key'), reverse: off }, (args) => {
    const attribute = choose('thing to sort by', args.by, { key: 0n, value: 1n });
    return sortedBy(entries(args.value).map(tuple), sortKey({ ...args, attribute }), args.reverse);
  }),
  rekey_on_member: define({ data: { read: elementsOf }, key: any, duplicates: optional(string, 'error') }, (args) =>
    keyedBy(args.data, args.key, choose('way with duplicates', args.duplicates, { error: false, overwrite: true })),
  ),
  dict: unary(any, toDict),
  // ansible.utils has others of the same short names.
  'community.general.keep_keys': keyFilter(true),
  'community.general.remove_keys': keyFilter(false),
  dict_kv: define({ value: any, key: any }, ({ value, key }) => new Map([[toKey(key), value]])),
  groupby_as_dict: define({ value: list, attribute: any }, ({ value, attribute }) => keyedBy(value, attribute, false)),
  lists_mergeby: define(merging, (args) => {
    const key = args.terms.at(-1) ?? null;
    const groups = new Map<Value, Mapping[]>();
    for (const item of args.terms.slice(0, -1).flat(2)) {
      const id = toKey(field(item, key));
      if (!groups.get(id)?.push(toMapping(item))) groups.set(id, [toMapping(item)]);
    }
    return sortedBy([...groups], ([id]) => id).map(([, group]) => merge(group, args));
  }),
};
