import { type Dict, LazyDict, type Scalar, type Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { defined, Marker } from './markers.ts';

export type Mapping = Dict | LazyDict;
export type Numeric = bigint | number | boolean;

/** The names of a tuple's items, which only those of `groupby` have. */
const tuples = new WeakMap<Value[], string[]>();
const UNNAMED: string[] = [];

export function tuple(items: Value[]): Value[] {
  return namedTuple(items, UNNAMED);
}

export function namedTuple(items: Value[], names: string[]): Value[] {
  tuples.set(items, names);
  return items;
}

export function namedItem(items: Value[], name: string): Value | undefined {
  return items[tuples.get(items)?.indexOf(name) ?? -1];
}

export function isTuple(value: Value): boolean {
  return Array.isArray(value) && tuples.has(value);
}

export function isMapping(value: Value): value is Mapping {
  return value instanceof Map || (value instanceof LazyDict && !(value instanceof Marker));
}

export function isNumeric(value: Value): value is Numeric {
  return typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';
}

export function isScalar(value: unknown): value is Scalar {
  return value === null || typeof value !== 'object';
}

const SCALAR_TYPES: Record<string, string> = { string: 'str', bigint: 'int', number: 'float', boolean: 'bool' };

/** Python's name for the value's type. */
export function typeName(value: Value): string {
  if (value instanceof Marker) return value.typeName;
  if (Array.isArray(value)) return isTuple(value) ? 'tuple' : 'list';
  return value === null ? 'NoneType' : (SCALAR_TYPES[typeof value] ?? 'dict');
}

export function wrongType(expected: string, value: Value): never {
  return fail(
    `Expected ${expected} but got ${typeName(defined(value))}.`,
    'Check the value, or convert it with a filter such as int, string or list.',
  );
}

export function isTruthy(value: Value): boolean {
  if (isScalar(value)) return Boolean(value) || Number.isNaN(value);
  if (Array.isArray(value)) return value.length > 0;
  return defined(value) instanceof Marker || !value.keys()[Symbol.iterator]().next().done;
}

/** Ansible's `bool` filter: anything that is not a way to say yes is false. */
export function toBoolean(value: Value): boolean {
  if (typeof value === 'string') return /^(yes|on|true|1)$/i.test(value);
  return isNumeric(defined(value)) && Number(value) === 1;
}

/** What `for` visits: items, characters or keys. */
export function toList(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return [...value];
  return isMapping(value) ? [...value.keys()] : wrongType('a list', value);
}

/** A text's characters, of which Python counts one where JavaScript may count two. Most texts can stand for their own. */
export function characters(text: string): string | string[] {
  return /[\ud800-\udbff]/.test(text) ? [...text] : text;
}

export function sliceText(text: string, start?: number, end?: number): string {
  const part = characters(text).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

export function toMapping(value: Value): Mapping {
  return isMapping(value) ? value : wrongType('a mapping', value);
}

export function toKey(value: Value): Scalar {
  return isScalar(value) ? value : wrongType('a string or number as a key', value);
}

export function entries(mapping: Mapping): [Scalar, Value][] {
  return Array.from(mapping.keys(), (key) => [key, mapping.get(key) ?? null]);
}

/** Python's `dict(x)`: a copy of a mapping, or a mapping made of pairs. */
export function toDict(value: Value): Dict {
  if (isMapping(value)) return new Map(entries(value));
  return new Map(toList(value).map(toPair));
}

export function toPair(pair: Value): [Scalar, Value] {
  const [key, item, ...extra] = toList(pair);
  if (key === undefined || item === undefined || extra.length > 0) return wrongType('a key and a value', pair);
  return [toKey(key), item];
}

export function dictOf(fields: Record<string, Value>): Dict {
  return new Map(Object.entries(fields));
}
