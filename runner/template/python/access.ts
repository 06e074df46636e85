import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { defined, Undefined } from './markers.ts';
import { isMapping, isScalar, toList, wrongType } from './values.ts';

/** `subject[key]`, or undefined if there is none. Only data is reachable: no JavaScript property is ever read. */
export function getItem(subject: Value, key: Value): Value | undefined {
  if (subject instanceof Undefined) return subject;
  if (key instanceof Undefined) return key;
  if (isMapping(subject)) return isScalar(key) ? subject.get(key) : undefined;
  if (typeof key !== 'bigint' || !isSequence(subject)) return undefined;
  return toList(subject).at(Number(key));
}

export function missingItem(label: string, subject: Value, key: Value): Undefined {
  const keys = () => (isMapping(subject) ? Array.from(subject.keys(), String) : []);
  return Undefined.named(label, typeof key === 'string' ? key : '', keys);
}

/** Follows the `attribute='a.b.0'` that filters take. */
export function getPath(subject: Value, path: Value): Value {
  const keys =
    typeof path === 'string' ? path.split('.').map((key) => (/^\d+$/.test(key) ? BigInt(key) : key)) : [path];
  return keys.reduce<Value>((parent, key) => {
    const item = getItem(parent, key);
    return item === undefined ? missingItem(`The attribute '${path}' of an item`, parent, key) : item;
  }, subject);
}

export function getSlice(subject: Value, bounds: Value[]): Value {
  if (subject instanceof Undefined) return subject;
  if (!isSequence(subject)) return wrongType('a list or string to slice', subject);
  const [start, stop, step = 1] = bounds.map((bound) => {
    if (defined(bound) === null) return undefined;
    return typeof bound === 'bigint' ? Number(bound) : wrongType('an integer in a slice', bound);
  });
  if (step === 0) fail('The step of a slice cannot be zero.');
  const items = toList(subject);
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (index: number) => Math.min(Math.max(index < 0 ? index + items.length : index, lowest), highest);
  const from = start === undefined ? (step > 0 ? lowest : highest) : clamp(start);
  const to = stop === undefined ? (step > 0 ? highest : lowest) : clamp(stop);
  const picked = Array.from({ length: Math.ceil((to - from) / step) }, (_, at) => items[from + at * step] ?? null);
  return typeof subject === 'string' ? picked.join('') : picked;
}

function isSequence(value: Value): value is string | Value[] {
  return typeof value === 'string' || Array.isArray(value);
}
