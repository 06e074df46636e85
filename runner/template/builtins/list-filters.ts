import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { pathReader } from '../python/access.ts';
import { calculate } from '../python/arithmetic.ts';
import { Bytes } from '../python/bytes.ts';
import { equal, order } from '../python/compare.ts';
import { defined, Undefined } from '../python/markers.ts';
import { Random } from '../python/random.ts';
import { joinText, toText } from '../python/text.ts';
import { distinct, without } from '../python/value-set.ts';
import { characters, isMapping, isNumeric, isScalar, namedTuple, toList } from '../python/values.ts';
import { sizeOf } from '../views.ts';
import { aliased, any, bigInteger, define, list, nullable, off, optional, type Table, text, unary } from './define.ts';

const attribute = nullable(any);
const case_sensitive = off;

/** What items are sorted or compared by: Jinja ignores case unless it is told not to. */
export function sortKey(by: { attribute?: Value | undefined; case_sensitive: boolean }): (item: Value) => Value {
  const read = pathReader(by.attribute);
  return (item) => {
    const key = defined(read(item));
    return typeof key === 'string' && !by.case_sensitive ? key.toLowerCase() : key;
  };
}

export function sortedBy<T>(items: T[], keyOf: (item: T) => Value, reverse = false): T[] {
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (a.key === b.key ? 0 : reverse ? order(b.key, a.key) : order(a.key, b.key)))
    .map(({ item }) => item);
}

function itemAt(items: Value[], index: number): Value {
  return items.length > 0 ? (items.at(index) ?? null) : Undefined.named('An item of an empty list');
}

function extreme(sign: number) {
  return define({ value: list, case_sensitive, attribute }, (args) => {
    const key = sortKey(args);
    const isBetter = (item: Value, best: Value) => sign * order(key(item), key(best)) > 0;
    return args.value.slice(1).reduce((best, item) => (isBetter(item, best) ? item : best), itemAt(args.value, 0));
  });
}

function setOperation(combine: (left: Value[], right: Value[]) => Value[]) {
  return define({ value: list, other: list }, ({ value, other }) => distinct(combine(value, other)));
}

function sum(items: Value[]): Value {
  if (typeof items[0] === 'string') fail('Text cannot be summed.', 'Use the join filter.');
  if (items.every(Array.isArray)) {
    checkLimit(
      'items',
      items.reduce((count, part) => count + part.length, 0),
    );
    return items.flat();
  }
  // Python carries along what each addition of floats rounds away.
  let lost = 0;
  const total = items.reduce((before, item) => {
    const after = calculate('+', before, item);
    if (typeof after === 'number' && Number.isFinite(after) && isNumeric(before) && isNumeric(item)) {
      const [a, b] = [Number(before), Number(item)];
      lost += Math.abs(a) >= Math.abs(b) ? a - after + b : b - after + a;
    }
    return after;
  });
  return typeof total === 'number' ? total + lost : total;
}

const groupBy = define({ value: list, attribute: any, default: nullable(any), case_sensitive }, (args) => {
  const read = pathReader(args.attribute);
  const labelOf = (item: Value) => (read(item) instanceof Undefined ? (args.default ?? read(item)) : read(item));
  const folded = sortKey({ case_sensitive: args.case_sensitive });
  const groups: [Value, Value[]][] = [];
  for (const item of sortedBy(args.value, (each) => folded(labelOf(each)))) {
    const last = groups.at(-1);
    if (last && equal(folded(last[0]), folded(labelOf(item)))) last[1].push(item);
    else groups.push([labelOf(item), [item]]);
  }
  return groups.map((group) => namedTuple(group, ['grouper', 'list']));
});

const random = define(
  { end: any, start: nullable(bigInteger), step: nullable(bigInteger), seed: nullable(any) },
  ({ end, start, step, seed }) => {
    if (typeof end !== 'bigint') {
      return start || step ? fail("'start' and 'step' go only with a number.") : new Random(seed).choose(toList(end));
    }
    const [from, stride] = [start ?? 0n, step || 1n];
    return from + stride * new Random(seed).below((end - from + stride + (stride > 0n ? -1n : 1n)) / stride);
  },
);

function lengthOf(value: Value): number {
  if (value instanceof Bytes) return value.bytes.length;
  if (isMapping(value)) return sizeOf(value);
  return typeof value === 'string' ? characters(value).length : toList(value).length;
}

export const listFilters: Table = {
  ...aliased('length count', unary({ read: lengthOf }, BigInt)),
  list: unary(list, (items) => items.slice()),
  first: unary(list, (items) => itemAt(items, 0)),
  last: unary(list, (items) => itemAt(items, -1)),
  min: extreme(-1),
  max: extreme(1),
  reverse: unary(any, (value) =>
    typeof value === 'string' ? [...value].reverse().join('') : toList(value).toReversed(),
  ),
  join: define({ value: list, d: optional(text, ''), attribute }, ({ value, d, attribute }) =>
    joinText(value.map(pathReader(attribute)).map(toText), d),
  ),
  sum: define({ value: list, attribute, start: optional(any, 0n) }, ({ value, attribute, start }) =>
    sum([start, ...value.map(pathReader(attribute))]),
  ),
  sort: define({ value: list, reverse: off, case_sensitive, attribute }, (args) => {
    const paths = typeof args.attribute === 'string' ? args.attribute.split(',') : [args.attribute];
    const keys = paths.map((attribute) => sortKey({ ...args, attribute }));
    return sortedBy(args.value, (item) => keys.map((key) => key(item)), args.reverse);
  }),
  unique: define({ value: list, case_sensitive, attribute }, (args) => {
    // Ansible ignores case only where Python can hash every item.
    const isExact = args.case_sensitive || (args.attribute === undefined && !args.value.every(isScalar));
    return distinct(args.value, sortKey({ ...args, case_sensitive: isExact }));
  }),
  groupby: groupBy,
  union: setOperation((left, right) => [...left, ...right]),
  intersect: setOperation((left, right) => without(left, without(left, right))),
  difference: setOperation(without),
  symmetric_difference: setOperation((left, right) => [...without(left, right), ...without(right, left)]),
  random,
  shuffle: define({ value: list, seed: nullable(any) }, ({ value, seed }) =>
    new Random(seed || undefined).shuffle(value),
  ),
};
