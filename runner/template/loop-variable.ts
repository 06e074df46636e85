import { LazyDict, type Value } from '../source/value.ts';
import { Callable } from './python/markers.ts';

const LOOP_FIELDS = new Map<Value, (items: Value[], index: number) => Value | undefined>([
  ['index', (_, index) => BigInt(index + 1)],
  ['index0', (_, index) => BigInt(index)],
  ['revindex', (items, index) => BigInt(items.length - index)],
  ['revindex0', (items, index) => BigInt(items.length - index - 1)],
  ['first', (_, index) => index === 0],
  ['last', (items, index) => index === items.length - 1],
  ['length', (items) => BigInt(items.length)],
  ['previtem', (items, index) => items[index - 1]],
  ['nextitem', (items, index) => items[index + 1]],
  ['depth', () => 1n],
  ['depth0', () => 0n],
  ['cycle', (_, index) => new Callable((choices) => choices[index % choices.length] ?? null)],
]);

export function loopVariable(items: Value[], index: number): LazyDict {
  return new LazyDict(
    () => Array.from(LOOP_FIELDS.keys(), String),
    (key) => LOOP_FIELDS.get(key)?.(items, index),
  );
}
