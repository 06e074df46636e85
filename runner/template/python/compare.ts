import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import type { Comparison } from '../syntax/ast.ts';
import { defined } from './markers.ts';
import { entries, isMapping, isNumeric, toKey, toList, typeName, wrongType } from './values.ts';

export function equal(left: Value, right: Value): boolean {
  if (defined(left) === defined(right)) return true;
  if (isNumeric(left) && isNumeric(right)) return left <= right && left >= right;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => equal(item, right[index] ?? null));
  }
  if (!isMapping(left) || !isMapping(right) || toList(left).length !== toList(right).length) return false;
  return entries(left).every(([key, item]) => {
    const other = right.get(key);
    return other !== undefined && equal(item, other);
  });
}

/** Negative, zero or positive, as `sort` wants it. */
export function order(left: Value, right: Value): number {
  if ((isNumeric(left) && isNumeric(right)) || (typeof left === 'string' && typeof right === 'string')) {
    return Number(left > right) - Number(left < right);
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    const index = left.findIndex((item, at) => at < right.length && !equal(item, right[at] ?? null));
    return index < 0 ? left.length - right.length : order(left[index] ?? null, right[index] ?? null);
  }
  return fail(
    `Cannot order ${typeName(defined(left))} against ${typeName(defined(right))}.`,
    'Convert one side with the int or string filter; compare versions with the version test.',
  );
}

export function contains(container: Value, item: Value): boolean {
  if (typeof container === 'string') {
    return typeof item === 'string' ? container.includes(item) : wrongType('a string to look for', item);
  }
  if (isMapping(container)) return container.get(toKey(item)) !== undefined;
  defined(item);
  return toList(container).some((candidate) => equal(candidate, item));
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
