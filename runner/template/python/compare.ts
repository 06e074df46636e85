import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import type { Comparison } from '../syntax/ast.ts';
import { defined, Marker } from './markers.ts';
import { ValueSet } from './value-set.ts';
import { entries, isMapping, isNumeric, isScalar, toKey, toList, typeName, wrongType } from './values.ts';

export function equal(left: Value, right: Value): boolean {
  if (defined(left) === defined(right)) return true;
  if (typeof left === 'string' && typeof right === 'string') return false;
  if (isNumeric(left) && isNumeric(right)) return left <= right && left >= right;
  if (left instanceof Marker || right instanceof Marker) return compareObjects(left, right) === 0;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => equal(item, right[index] ?? null));
  }
  if (!isMapping(left) || !isMapping(right) || toList(left).length !== toList(right).length) return false;
  return entries(left).every(([key, item]) => {
    const other = right.get(key);
    return other !== undefined && equal(item, other);
  });
}

function compareObjects(left: Value, right: Value): number | undefined {
  if (left instanceof Marker) return left.compare?.(right);
  const reversed = right instanceof Marker ? right.compare?.(left) : undefined;
  return reversed && -reversed;
}

const HIGH = /[\ud800-\uffff]/;

/** Negative, zero or positive, as `sort` wants it. */
export function order(left: Value, right: Value): number {
  if (typeof left === 'string' && typeof right === 'string') {
    // UTF-16 sorts the characters beyond its range before the last ones within it; UTF-8 keeps their order.
    if (HIGH.test(left) && HIGH.test(right)) return Buffer.compare(Buffer.from(left), Buffer.from(right));
    return left < right ? -1 : Number(left > right);
  }
  if (isNumeric(left) && isNumeric(right)) return left < right ? -1 : left > right ? 1 : left >= right ? 0 : Number.NaN;
  if (Array.isArray(left) && Array.isArray(right)) {
    const index = left.findIndex((item, at) => at < right.length && !equal(item, right[at] ?? null));
    return index < 0 ? left.length - right.length : order(left[index] ?? null, right[index] ?? null);
  }
  return (
    compareObjects(left, right) ??
    fail(
      `Cannot order ${typeName(defined(left))} against ${typeName(defined(right))}.`,
      'Convert one side with the int or string filter; compare versions with the version test.',
    )
  );
}

export function contains(container: Value, item: Value): boolean {
  if (typeof container === 'string') {
    return typeof item === 'string' ? container.includes(item) : wrongType('a string to look for', item);
  }
  if (isMapping(container)) return container.get(toKey(item)) !== undefined;
  defined(item);
  const items = toList(container);
  return indexOf(items)?.has(item) ?? items.some((candidate) => equal(candidate, item));
}

const SHORT_LIST = 50;
const FEW_SEARCHES = 20;
/** How often each long list has been searched, or its index. */
const searched = new WeakMap<Value[], number | ValueSet>();

/** A long list that is searched again and again gets an index, or `select('in', list)` would be quadratic. */
function indexOf(items: Value[]): ValueSet | undefined {
  if (items.length < SHORT_LIST) return undefined;
  const known = searched.get(items) ?? 0;
  if (known instanceof ValueSet) return known;
  searched.set(items, known === FEW_SEARCHES && items.every(isScalar) ? new ValueSet(items) : known + 1);
  return undefined;
}

/** To be called when a list changes. `added` says that it has only gained that item. */
export function noteChange(items: Value[], added?: Value): void {
  const known = searched.get(items);
  if (!isScalar(added) || added === undefined) searched.delete(items);
  else if (known instanceof ValueSet) known.add(added);
}

export const COMPARISONS: Record<Comparison, (left: Value, right: Value) => boolean> = {
  '==': equal,
  '!=': (left, right) => !equal(left, right),
  '<': (left, right) => order(left, right) < 0,
  '<=': (left, right) => order(left, right) <= 0,
  '>': (left, right) => order(left, right) > 0,
  '>=': (left, right) => order(left, right) >= 0,
  in: (left, right) => contains(right, left),
  'not in': (left, right) => !contains(right, left),
};
