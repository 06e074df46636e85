import type { Dict, Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { equal, noteChange } from '../python/compare.ts';
import { Callable } from '../python/markers.ts';
import { entries, toDict, toKey, toList, tuple, wrongType } from '../python/values.ts';
import { DictView } from '../views.ts';
import {
  any,
  define,
  integer,
  keywords,
  list,
  mapping,
  nullable,
  off,
  optional,
  possiblyUndefined,
  rest,
  type Table,
  unary,
} from './define.ts';
import { pairs } from './dict-filters.ts';
import { sortedBy } from './list-filters.ts';

const key = { read: toKey };
const writable = {
  read(value: Value): Dict {
    if (value instanceof DictView) return value.writable();
    return value instanceof Map ? value : wrongType('a mapping that can be changed', value);
  },
};
const changing = {
  read(value: Value): Value[] {
    noteChange(toList(value));
    return toList(value);
  },
};
const callable = { read: (value: Value) => (value instanceof Callable ? value : wrongType('a function', value)) };

/** A method that only changes its subject gives `none`. */
const done = (_: unknown) => null;

function indexOf(items: Value[], wanted: Value): number {
  const index = items.findIndex((item) => equal(item, wanted));
  return index < 0 ? fail('The value is not in the list.', "Test for it first with 'in'.") : index;
}

function existing(items: Value[], index: number): number {
  return items.at(index) === undefined ? fail(`The list has no item ${index}.`) : index;
}

/** Puts `added` in place of everything from `start` on. */
function replaceFrom(items: Value[], start: number, added: Value[]): null {
  const copy = added.slice();
  items.splice(start);
  checkLimit('items', items.length + copy.length);
  for (const item of copy) items.push(item);
  return null;
}

export const tupleMethods: Table = {
  index: define(
    { self: list, item: any, start: optional(integer, 0), end: nullable(integer) },
    ({ self, item, start, end }) =>
      BigInt(self.slice(0, start).length + indexOf(start || end !== undefined ? self.slice(start, end) : self, item)),
  ),
  count: define({ self: list, item: any }, ({ self, item }) =>
    BigInt(self.filter((other) => equal(other, item)).length),
  ),
};

export const listMethods: Table = {
  ...tupleMethods,
  copy: unary(list, (self) => self.slice()),
  append: define({ self: list, item: any }, ({ self, item }) => {
    noteChange(self, item);
    return done(checkLimit('items', self.push(item)));
  }),
  extend: define({ self: changing, items: list }, ({ self, items }) => replaceFrom(self, self.length, items)),
  insert: define({ self: changing, index: integer, item: any }, ({ self, index, item }) =>
    done(self.splice(index, 0, item)),
  ),
  remove: define({ self: changing, item: any }, ({ self, item }) => done(self.splice(indexOf(self, item), 1))),
  pop: define(
    { self: changing, index: optional(integer, -1) },
    ({ self, index }) => self.splice(existing(self, index), 1)[0] ?? null,
  ),
  clear: unary(changing, (self) => replaceFrom(self, 0, [])),
  reverse: unary(changing, (self) => replaceFrom(self, 0, self.toReversed())),
  sort: define({ self: changing, key: nullable(callable), reverse: off }, ({ self, key, reverse }) =>
    replaceFrom(
      self,
      0,
      sortedBy(self, (item) => (key ? key.call([item], new Map()) : item), reverse),
    ),
  ),
  __setitem__: define({ self: changing, index: integer, item: any }, ({ self, index, item }) =>
    done(self.splice(existing(self, index), 1, item)),
  ),
};

export const fromKeys = define(
  { keys: list, value: optional(any, null) },
  ({ keys, value }) => new Map(keys.map((each) => [toKey(each), value])),
);

export const dictMethods: Table = {
  items: pairs,
  keys: unary(mapping, toList),
  values: unary(mapping, (self) => entries(self).map(([, item]) => item)),
  copy: unary(mapping, toDict),
  get: define({ self: mapping, key, default: optional(possiblyUndefined, null) }, (args) => {
    const item = args.self.get(args.key);
    return item === undefined ? args.default : item;
  }),
  update: define({ self: writable, other: optional(any, []), keywords }, ({ self, other, keywords }) => {
    for (const [name, item] of [...toDict(other), ...keywords]) self.set(name, item);
    return null;
  }),
  __setitem__: define({ self: writable, key, item: any }, ({ self, key, item }) => done(self.set(key, item))),
  setdefault: define({ self: writable, key, item: optional(any, null) }, ({ self, key, item }) => {
    if (!self.has(key)) self.set(key, item);
    return self.get(key) ?? null;
  }),
  pop: define({ self: writable, key, fallback: rest }, ({ self, key, fallback }) => {
    const item = self.has(key) ? self.get(key) : fallback[0];
    self.delete(key);
    return item === undefined ? fail('The mapping has no such key to pop.', 'Give pop a default.') : item;
  }),
  popitem: unary(writable, (self) => {
    const last = [...self].at(-1) ?? fail('The mapping is empty.');
    self.delete(last[0]);
    return tuple(last);
  }),
  clear: unary(writable, (self) => done(self.clear())),
};
