import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { getItem, missingItem, pathReader } from '../python/access.ts';
import { Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { isTruthy, toList } from '../python/values.ts';
import { any, type Context, define, keywords, nullable, rest, type Table } from './define.ts';

// Jinja's map and select take anything false, such as none, for an empty list.
const items = { read: (value: Value) => (isTruthy(value) ? toList(value) : []) };

function passes(subject: Value, [test, ...args]: Value[], named: Map<string, Value>, context: Context): boolean {
  return isTruthy(test === undefined ? subject : context.apply('test', toText(test), [subject, ...args], named));
}

function byItem(keep: boolean) {
  return define({ value: items, test: rest, keywords }, ({ value, test, keywords }, context) => {
    return value.filter((item) => passes(item, test, keywords, context) === keep);
  });
}

function byAttribute(keep: boolean) {
  return define(
    { value: items, attribute: any, test: rest, keywords },
    ({ value, attribute, test, keywords }, context) => {
      const read = pathReader(attribute);
      return value.filter((item) => passes(read(item), test, keywords, context) === keep);
    },
  );
}

function mapAttribute(value: Value[], named: Map<string, Value>): Value[] {
  const attribute = named.get('attribute');
  const fallback = named.get('default') ?? undefined;
  if (attribute === undefined || named.size > (named.has('default') ? 2 : 1)) {
    fail("The filter 'map' needs a filter's name, or attribute=.", "Write map('upper') or map(attribute='name').");
  }
  return value.map(pathReader(attribute)).map((found) => (found instanceof Undefined ? (fallback ?? found) : found));
}

export const selectionFilters: Table = {
  select: byItem(true),
  reject: byItem(false),
  selectattr: byAttribute(true),
  rejectattr: byAttribute(false),
  map: define({ value: items, filter: rest, keywords }, ({ value, filter: [name, ...args], keywords }, context) => {
    if (name === undefined) return mapAttribute(value, keywords);
    return value.map((item) => context.apply('filter', toText(name), [item, ...args], keywords));
  }),
  extract: define({ key: any, container: any, morekeys: nullable(any) }, ({ key, container, morekeys = [] }) => {
    return [key].concat(morekeys).reduce((parent, step) => {
      const item = getItem(parent, step);
      return item === undefined ? missingItem(`The key '${toText(step)}'`, parent, step) : item;
    }, container);
  }),
};
