import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { defined } from '../python/markers.ts';
import { entries, isMapping, toList, toMapping, tuple, wrongType } from '../python/values.ts';
import { any, define, integer, list, nullable, off, on, optional, rest, string, type Table } from './define.ts';

export function flatten(items: Value[], levels: number, skipNulls = false, flat: Value[] = []): Value[] {
  for (const item of items.values()) {
    if (Array.isArray(item) && levels > 0) flatten(item, levels - 1, skipNulls, flat);
    else if (!skipNulls || (item !== null && item !== 'None' && item !== 'null')) checkLimit('items', flat.push(item));
  }
  return flat;
}

export function zip(lists: Value[][], pick: (...lengths: number[]) => number, filler: Value = null): Value[][] {
  const length = pick(...lists.map((items) => items.length));
  checkLimit('steps', length * lists.length);
  return Array.from({ length }, (_, index) =>
    tuple(lists.map((items) => (index < items.length ? (items[index] ?? null) : filler))),
  );
}

export function product(lists: Value[][]): Value[][] {
  const count = lists.reduce((rows, items) => rows * items.length, 1) || 0;
  checkLimit('items', count);
  checkLimit('steps', count * lists.length);
  return Array.from({ length: count }, (_, number) => {
    let [left, block] = [number, count];
    return tuple(
      lists.map((items) => {
        block /= items.length;
        const item = items[Math.floor(left / block)] ?? null;
        left %= block;
        return item;
      }),
    );
  });
}

/** Every way to pick `size` items: in any order, or only in that of the list. */
function selections(items: Value[], size: number, anyOrder: boolean): Value[] {
  if (size < 0) fail('The number of items to pick cannot be negative.');
  if (size > items.length) return [];
  let count = 1;
  for (let at = 0; at < size; at++) count *= (items.length - at) / (anyOrder ? 1 : size - at);
  checkLimit('items', count);
  checkLimit('steps', count * size);
  const rows: Value[] = [];
  const extend = (picked: number[]) => {
    if (picked.length === size) return void rows.push(tuple(picked.map((index) => items[index] ?? null)));
    const [from, to] = anyOrder
      ? [0, items.length - 1]
      : [(picked.at(-1) ?? -1) + 1, items.length - size + picked.length];
    for (let index = from; index <= to; index++) if (!picked.includes(index)) extend([...picked, index]);
  };
  extend([]);
  return rows;
}

/** The items of a list, or the values of a mapping. */
export function elementsOf(value: Value): Value[] {
  if (isMapping(value)) return entries(value).map(([, item]) => item);
  return Array.isArray(value) ? value : wrongType('a list or mapping', value);
}

/** The list that the keys lead to inside an element. */
export function subelementsOf(element: Value, keys: string[], skipMissing: boolean): Value[] {
  let found: Value | undefined = element;
  for (const key of keys) {
    found = toMapping(found).get(key);
    if (found === undefined) return skipMissing ? [] : fail(`An item has no '${key}'.`, 'Add it, or set skip_missing.');
  }
  return Array.isArray(found) ? found : wrongType(`a list at '${keys.join('.')}'`, found);
}

const positive = {
  read: (value: Value) => (integer.read(value) > 0 ? integer.read(value) : fail('The count must be above zero.')),
};
const fill_with = nullable(any);

export const shapeFilters: Table = {
  flatten: define({ value: list, levels: nullable(integer), skip_nulls: on }, (args) =>
    flatten(args.value, args.levels ?? Number.POSITIVE_INFINITY, args.skip_nulls),
  ),
  batch: define({ value: list, linecount: positive, fill_with }, ({ value, linecount, fill_with }) =>
    Array.from({ length: Math.ceil(value.length / linecount) }, (_, row) => {
      const items = value.slice(row * linecount, (row + 1) * linecount);
      if (fill_with === undefined) return items;
      checkLimit('items', linecount);
      return items.concat(Array(linecount - items.length).fill(fill_with));
    }),
  ),
  slice: define({ value: list, slices: positive, fill_with }, ({ value, slices, fill_with }) => {
    checkLimit('items', slices);
    const longer = value.length % slices;
    const start = (column: number) => column * Math.floor(value.length / slices) + Math.min(column, longer);
    return Array.from({ length: slices }, (_, column) => [
      ...value.slice(start(column), start(column + 1)),
      ...(fill_with !== undefined && column >= longer ? [fill_with] : []),
    ]);
  }),
  zip: define({ value: list, others: rest, strict: off }, ({ value, others, strict }) => {
    const lists = [value, ...others.map(toList)];
    if (strict && lists.some((items) => items.length !== value.length)) fail('The lists to zip differ in length.');
    return zip(lists, Math.min);
  }),
  zip_longest: define({ value: list, others: rest, fillvalue: optional(any, null) }, ({ value, others, fillvalue }) =>
    zip([value, ...others.map(toList)], Math.max, fillvalue),
  ),
  product: define({ value: list, others: rest, repeat: optional(positive, 1) }, ({ value, others, repeat }) => {
    checkLimit('items', repeat * (others.length + 1));
    return product(
      Array<Value[][]>(repeat)
        .fill([value, ...others.map(toList)])
        .flat(),
    );
  }),
  permutations: define({ value: list, r: nullable(integer) }, ({ value, r }) =>
    selections(value, r ?? value.length, true),
  ),
  combinations: define({ value: list, r: integer }, ({ value, r }) => selections(value, r, false)),
  subelements: define({ value: { read: elementsOf }, subelements: any, skip_missing: off }, (args) => {
    const keys = Array.isArray(args.subelements)
      ? args.subelements.map(string.read)
      : string.read(args.subelements).split('.');
    return args.value.flatMap((element) =>
      subelementsOf(defined(element), keys, args.skip_missing).map((item) => tuple([element, item])),
    );
  }),
};
