import type { Value } from '../source/value.ts';
import { fail } from './errors.ts';
import { equal } from './python/compare.ts';
import { Callable } from './python/markers.ts';

/** One run of a `for` over its items. */
export interface Round {
  items: Value[];
  depth: number;
  /** What `loop.changed` was last given. */
  watched?: Value[];
  /** Runs the loop over other items, if it is recursive. */
  descend: ((items: Value) => Value) | undefined;
}

const FIELDS = new Map<string, (round: Round, index: number) => Value | undefined>([
  ['index', (_, index) => BigInt(index + 1)],
  ['index0', (_, index) => BigInt(index)],
  ['revindex', ({ items }, index) => BigInt(items.length - index)],
  ['revindex0', ({ items }, index) => BigInt(items.length - index - 1)],
  ['first', (_, index) => index === 0],
  ['last', ({ items }, index) => index === items.length - 1],
  ['length', ({ items }) => BigInt(items.length)],
  ['previtem', ({ items }, index) => items[index - 1]],
  ['nextitem', ({ items }, index) => items[index + 1]],
  ['depth', ({ depth }) => BigInt(depth + 1)],
  ['depth0', ({ depth }) => BigInt(depth)],
  ['cycle', (_, index) => new Callable((choices) => choices[index % choices.length] ?? null)],
  ['changed', (round) => new Callable((values) => hasChanged(round, values))],
]);

function hasChanged(round: Round, values: Value[]): boolean {
  const before = round.watched;
  round.watched = values;
  return !before || !equal(before, values);
}

export function loopVariable(round: Round, index: number): Value {
  const call = ([items = null]: Value[]) =>
    round.descend ? round.descend(items) : fail('This loop cannot be called.', "End its {% for %} with 'recursive'.");
  return new Callable(call, (name) => FIELDS.get(name)?.(round, index));
}
