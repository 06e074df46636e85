import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { defined, Marker, Undefined } from './markers.ts';
import { toText } from './text.ts';
import { characters, isMapping, isScalar, isTuple, namedItem, tuple, wrongType } from './values.ts';

/** `subject[key]`, or undefined if there is none. Only data is reachable: no JavaScript property is ever read. */
export function getItem(subject: Value, key: Value): Value | undefined {
  if (subject instanceof Undefined) return subject;
  if (key instanceof Undefined) return key;
  if (isMapping(subject)) return isScalar(key) ? subject.get(key) : undefined;
  if (typeof key === 'string' && subject instanceof Marker) return subject.attribute(key);
  if (typeof key === 'string') return Array.isArray(subject) ? namedItem(subject, key) : undefined;
  if ((typeof key !== 'bigint' && typeof key !== 'boolean') || !isSequence(subject)) return undefined;
  return itemsOf(subject).at(Number(key));
}

export function missingItem(label: string, subject: Value, key: Value): Undefined {
  const keys = () => (isMapping(subject) ? Array.from(subject.keys(), String) : []);
  return Undefined.named(label, typeof key === 'string' ? key : '', keys);
}

/** Follows the `attribute='a.b.0'` that filters take. With no path, it gives the item itself. */
export function pathReader(path: Value | undefined): (item: Value) => Value {
  if (path === undefined) return (item) => item;
  const keys =
    typeof path === 'string' ? path.split('.').map((key) => (/^\d+$/.test(key) ? BigInt(key) : key)) : [path];
  const step = (parent: Value, key: Value) => {
    const item = getItem(parent, key);
    return item === undefined ? missingItem(`The attribute '${toText(path)}' of an item`, parent, key) : item;
  };
  return (item) => keys.reduce(step, item);
}

export function getSlice(subject: Value, bounds: Value[]): Value {
  if (subject instanceof Undefined) return subject;
  if (!isSequence(subject)) return wrongType('a list or string to slice', subject);
  const [start, stop, step = 1] = bounds.map((bound) => {
    if (defined(bound) === null) return undefined;
    return typeof bound === 'bigint' ? Number(bound) : wrongType('an integer in a slice', bound);
  });
  if (step === 0) fail('The step of a slice cannot be zero.');
  const items = itemsOf(subject);
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (index: number) => Math.min(Math.max(index < 0 ? index + items.length : index, lowest), highest);
  const from = start === undefined ? (step > 0 ? lowest : highest) : clamp(start);
  const to = stop === undefined ? (step > 0 ? highest : lowest) : clamp(stop);
  if (step === 1 && typeof items === 'string') return items.slice(from, to);
  const picked = Array.from({ length: Math.ceil((to - from) / step) }, (_, at) => items[from + at * step] ?? null);
  if (typeof subject === 'string') return picked.join('');
  return isTuple(subject) ? tuple(picked) : picked;
}

function isSequence(value: Value): value is string | Value[] {
  return typeof value === 'string' || Array.isArray(value);
}

function itemsOf(sequence: string | Value[]): string | Value[] {
  return typeof sequence === 'string' ? characters(sequence) : sequence;
}
