import type { Dict, Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { equal } from '../python/compare.ts';
import { entries, toDict, toKey, toList, wrongType } from '../python/values.ts';
import { DictView } from '../views.ts';
import {
  any,
  define,
  integer,
  keywords,
  list,
  mapping,
  optional,
  possiblyUndefined,
  rest,
  type Table,
  unary,
} from './define.ts';
import { pairs } from './dict-filters.ts';

const key = { read: toKey };
const writable = {
  read(value: Value): Dict {
    if (value instanceof DictView) return value.writable();
    return value instanceof Map ? value : wrongType('a mapping that can be changed', value);
  },
};

function indexOf(items: Value[], wanted: Value): number {
  const index = items.findIndex((item) => equal(item, wanted));
  return index < 0 ? fail('The value is not in the list.', "Test for it first with 'in'.") : index;
}

function insert(items: Value[], index: number, added: Value[]): null {
  checkLimit('items', items.length + added.length);
  for (const item of [...added, ...items.splice(index)]) items.push(item);
  return null;
}

export const listMethods: Table = {
  append: define({ self: list, item: any }, ({ self, item }) => insert(self, self.length, [item])),
  extend: define({ self: list, items: list }, ({ self, items }) => insert(self, self.length, items)),
  insert: define({ self: list, index: integer, item: any }, ({ self, index, item }) => insert(self, index, [item])),
  index: define({ self: list, item: any }, ({ self, item }) => BigInt(indexOf(self, item))),
  count: define({ self: list, item: any }, ({ self, item }) =>
    BigInt(self.filter((other) => equal(other, item)).length),
  ),
  copy: unary(list, (self) => [...self]),
  remove: define({ self: list, item: any }, ({ self, item }) => {
    self.splice(indexOf(self, item), 1);
    return null;
  }),
  pop: define({ self: list, index: optional(integer, -1) }, ({ self, index }) => {
    if (self.at(index) === undefined) fail(`The list has no item ${index} to pop.`);
    return self.splice(index, 1)[0] ?? null;
  }),
};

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
  __setitem__: define({ self: writable, key, item: any }, ({ self, key, item }) => {
    self.set(key, item);
    return null;
  }),
  setdefault: define({ self: writable, key, item: optional(any, null) }, ({ self, key, item }) => {
    if (!self.has(key)) self.set(key, item);
    return self.get(key) ?? null;
  }),
  pop: define({ self: writable, key, fallback: rest }, ({ self, key, fallback }) => {
    const item = self.has(key) ? self.get(key) : fallback[0];
    self.delete(key);
    return item === undefined ? fail('The mapping has no such key to pop.', 'Give pop a default.') : item;
  }),
};
