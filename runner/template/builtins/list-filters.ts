import { randomInt } from 'node:crypto';
import type { Value } from '../../source/value.ts';
import { fail, UnsupportedError } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { getPath } from '../python/access.ts';
import { calculate } from '../python/arithmetic.ts';
import { contains, order } from '../python/compare.ts';
import { defined, Undefined } from '../python/markers.ts';
import { joinText, toText } from '../python/text.ts';
import { toList, tuple } from '../python/values.ts';
import { any, define, flag, integer, list, nullable, optional, rest, type Table, text, unary } from './define.ts';

const attribute = nullable(any);
const case_sensitive = optional(flag, false);

function pick(item: Value, path: Value | undefined): Value {
  return path === undefined ? item : getPath(item, path);
}

/** What an item is sorted or compared by: Jinja ignores case unless it is told not to. */
export function sortKey(item: Value, by: { attribute?: Value | undefined; case_sensitive: boolean }): Value {
  const key = defined(pick(item, by.attribute));
  return typeof key === 'string' && !by.case_sensitive ? key.toLowerCase() : key;
}

function distinct(items: Value[], keyOf = (item: Value) => item): Value[] {
  const strings = new Set<Value>();
  const others: Value[] = [];
  return items.filter((item) => {
    const key = keyOf(item);
    if (typeof key === 'string') return !strings.has(key) && strings.add(key);
    return !contains(others, key) && others.push(key);
  });
}

function flatten(items: Value[], levels: number, skipNulls: boolean): Value[] {
  const flat = items.flatMap((item) => {
    if (skipNulls && (item === null || item === 'None' || item === 'null')) return [];
    return Array.isArray(item) && levels > 0 ? flatten(item, levels - 1, skipNulls) : [item];
  });
  checkLimit('items', flat.length);
  return flat;
}

function itemAt(items: Value[], index: number): Value {
  return items.length > 0 ? (items.at(index) ?? null) : Undefined.named('An item of an empty list');
}

function extreme(sign: number) {
  return define({ value: list, case_sensitive, attribute }, (args) => {
    const isBetter = (item: Value, best: Value) => sign * order(sortKey(item, args), sortKey(best, args)) > 0;
    return args.value.slice(1).reduce((best, item) => (isBetter(item, best) ? item : best), itemAt(args.value, 0));
  });
}

function setOperation(combine: (left: Value[], right: Value[]) => Value[]) {
  return define({ value: list, other: list }, ({ value, other }) => distinct(combine(value, other)));
}

export const without = (left: Value[], right: Value[]) => left.filter((item) => !contains(right, item));
const length = unary(list, (items) => BigInt(items.length));

export const listFilters: Table = {
  length,
  count: length,
  list: unary(list, (items) => [...items]),
  first: unary(list, (items) => itemAt(items, 0)),
  last: unary(list, (items) => itemAt(items, -1)),
  min: extreme(-1),
  max: extreme(1),
  reverse: unary(any, (value) =>
    typeof value === 'string' ? [...value].reverse().join('') : toList(value).toReversed(),
  ),
  join: define({ value: list, d: optional(text, ''), attribute }, ({ value, d, attribute }) => {
    return joinText(
      value.map((item) => toText(pick(item, attribute))),
      d,
    );
  }),
  sum: define({ value: list, attribute, start: optional(any, 0n) }, ({ value, attribute, start }) => {
    return value.reduce((total, item) => calculate('+', total, pick(item, attribute)), start);
  }),
  sort: define({ value: list, reverse: optional(flag, false), case_sensitive, attribute }, (args) => {
    const paths = typeof args.attribute === 'string' ? args.attribute.split(',') : [args.attribute];
    return args.value
      .map((item) => ({ item, key: paths.map((attribute) => sortKey(item, { ...args, attribute })) }))
      .sort((a, b) => order(a.key, b.key) * (args.reverse ? -1 : 1))
      .map(({ item }) => item);
  }),
  unique: define({ value: list, case_sensitive, attribute }, (args) =>
    distinct(args.value, (item) => sortKey(item, args)),
  ),
  union: setOperation((left, right) => [...left, ...right]),
  intersect: setOperation((left, right) => left.filter((item) => contains(right, item))),
  difference: setOperation(without),
  symmetric_difference: setOperation((left, right) => [...without(left, right), ...without(right, left)]),
  flatten: define({ value: list, levels: nullable(integer), skip_nulls: optional(flag, true) }, (args) => {
    return flatten(args.value, args.levels ?? Number.POSITIVE_INFINITY, args.skip_nulls);
  }),
  random: define(
    { end: any, start: optional(integer, 0), step: optional(integer, 1), seed: nullable(any) },
    ({ end, start, step, seed }) => {
      if (seed !== undefined) {
        throw new UnsupportedError("Baton does not support the 'seed' of the random filter.", {
          remedy: "For a stable number below 60, write (inventory_hostname | hash('sha1') | int(base=16)) % 60.",
        });
      }
      const count = typeof end === 'bigint' ? Math.ceil((Number(end) - start) / step) : toList(end).length;
      if (!(count > 0 && count < 2 ** 48)) fail('The random filter needs between 1 and 2 ** 48 values to choose from.');
      return typeof end === 'bigint' ? BigInt(start + step * randomInt(count)) : itemAt(toList(end), randomInt(count));
    },
  ),
  zip: define({ value: list, others: rest }, ({ value, others }) => {
    const lists = [value, ...others.map(toList)];
    const length = Math.min(...lists.map((items) => items.length));
    return Array.from({ length }, (_, index) => tuple(lists.map((items) => items[index] ?? null)));
  }),
  product: define({ value: list, others: rest }, ({ value, others }) => {
    let rows: Value[][] = [[]];
    for (const items of [value, ...others.map(toList)]) {
      checkLimit('items', rows.length * items.length);
      rows = rows.flatMap((row) => items.map((item) => tuple([...row, item])));
    }
    return rows;
  }),
};
