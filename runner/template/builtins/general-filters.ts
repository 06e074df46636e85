import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { toFixed } from '../python/format.ts';
import { Undefined } from '../python/markers.ts';
import { isNumeric, isTruthy, toBoolean, typeName } from '../python/values.ts';
import {
  any,
  define,
  flag,
  integer,
  nullable,
  number,
  optional,
  possiblyUndefined,
  string,
  type Table,
  text,
  unary,
} from './define.ts';

const fallback = define(
  { value: possiblyUndefined, default_value: optional(possiblyUndefined, ''), boolean: optional(flag, false) },
  ({ value, default_value, boolean }) =>
    value instanceof Undefined || (boolean && !isTruthy(value)) ? default_value : value,
);

function toFloat(value: Value): number | undefined {
  if (isNumeric(value)) return Number(value);
  const digits = typeof value === 'string' ? withoutSeparators(value) : '';
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits) ? Number(digits) : undefined;
}

function withoutSeparators(digits: string): string {
  return digits.trim().replace(/(?<=\w)_(?=\w)/g, '');
}

const PREFIXES: Record<number, RegExp> = { 2: /^0b/, 8: /^0o/, 16: /^0x/ };

function parseInteger(source: string, base: number): bigint | undefined {
  const signed = withoutSeparators(source).toLowerCase();
  const unsigned = signed.replace(/^[-+]/, '');
  const radix = base || Number(Object.entries(PREFIXES).find(([, prefix]) => prefix.test(unsigned))?.[0] ?? 10);
  const digits = Array.from(unsigned.replace(PREFIXES[radix] ?? '', ''), (digit) => Number.parseInt(digit, radix));
  if (digits.length === 0 || digits.length > 4300 || digits.some(Number.isNaN)) return undefined;
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  return signed.startsWith('-') ? -size : size;
}

export const generalFilters: Table = {
  default: fallback,
  d: fallback,
  mandatory: define({ value: possiblyUndefined, msg: nullable(text) }, ({ value, msg }) => {
    if (!(value instanceof Undefined)) return value;
    // Not an UndefinedError, which a `default` further out would swallow.
    return fail(msg ?? `A mandatory value is missing: ${value.error().message}`, 'Set it in the inventory or with -e.');
  }),
  ternary: define(
    {
      value: any,
      true_val: possiblyUndefined,
      false_val: possiblyUndefined,
      none_val: optional(possiblyUndefined, null),
    },
    ({ value, true_val, false_val, none_val }) => {
      if (value === null && none_val !== null) return none_val;
      return isTruthy(value) ? true_val : false_val;
    },
  ),
  type_debug: unary(any, typeName),
  bool: unary(any, toBoolean),
  string: unary(text, (value) => value),
  int: define({ value: any, default: optional(any, 0n), base: optional(integer, 10) }, (args) => {
    const exact = typeof args.value === 'string' ? parseInteger(args.value, args.base) : args.value;
    if (typeof exact === 'bigint') return exact;
    const float = toFloat(args.value);
    return float !== undefined && Number.isFinite(float) ? BigInt(Math.trunc(float)) : args.default;
  }),
  float: define({ value: any, default: optional(any, 0) }, (args) => toFloat(args.value) ?? args.default),
  abs: unary(number, (value) =>
    typeof value === 'number' ? Math.abs(value) : BigInt(value) * (Number(value) < 0 ? -1n : 1n),
  ),
  round: define(
    { value: number, precision: optional(integer, 0), method: optional(string, 'common') },
    ({ value, precision, method }) => {
      const scale = 10 ** precision;
      if (method === 'ceil' || method === 'floor') return Math[method](Number(value) * scale) / scale;
      if (method !== 'common') fail(`There is no rounding method '${method}'.`, 'Use common, ceil or floor.');
      if (precision >= 0) return typeof value === 'number' ? Number(toFixed(value, precision)) : BigInt(value);
      const rounded = Number(toFixed(Number(value) / 10 ** -precision, 0)) * 10 ** -precision;
      return typeof value === 'number' ? rounded : BigInt(rounded);
    },
  ),
};
