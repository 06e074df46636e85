import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import type { Arithmetic } from '../syntax/ast.ts';
import { percentFormat } from './format.ts';
import { defined, Marker } from './markers.ts';
import { bitLength, toFloat } from './numbers.ts';
import { repeatText, toText } from './text.ts';
import { isNumeric, isTuple, type Numeric, tuple, typeName } from './values.ts';

type Operator = Exclude<Arithmetic, '~'>;

// Python rounds a quotient down, so a remainder has the sign of the divisor.
const modulo = (a: bigint, b: bigint) => ((a % b) + b) % b;
const countDigits = (value: bigint) => String(value).length;

const INTEGERS: Record<Operator, (a: bigint, b: bigint) => bigint | number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => {
    checkLimit('digits', countDigits(a) + countDigits(b));
    return a * b;
  },
  '/': divide,
  '//': (a, b) => (a - modulo(a, b)) / b,
  '%': modulo,
  '**': (a, b) => {
    if (b < 0n) return power(toFloat(a), toFloat(b));
    if (a * a <= 1n) return b === 0n ? 1n : a ** (2n - (b % 2n));
    checkLimit('digits', Math.min(Math.log10(Math.abs(Number(a))), countDigits(a)) * Number(b));
    return a ** b;
  },
};

const FLOATS: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.round((a - FLOATS['%'](a, b)) / b),
  '%': (a, b) => (a % b === 0 ? 0 * Math.sign(b) : a < 0 !== b < 0 ? (a % b) + b : a % b),
  '**': power,
};

/** Integers too large for a float may still have a quotient that fits. */
function divide(a: bigint, b: bigint): number {
  const shift = BigInt(Math.max(Math.max(bitLength(a), bitLength(b)) - 1000, 0));
  return finite(Number(a >> shift) / Number(b >> shift));
}

export function power(base: number, exponent: number): number {
  return Number.isFinite(base) && Number.isFinite(exponent) ? finite(base ** exponent) : base ** exponent;
}

export function finite(result: number): number {
  return Number.isFinite(result) ? result : fail('The result is too large, or is not a real number.');
}

function concatenate(left: string, right: string): string {
  checkLimit('characters', left.length + right.length);
  return left + right;
}

export function calculate(operator: Arithmetic, left: Value, right: Value): Value {
  if (operator === '~') return concatenate(toText(left), toText(right));
  if (isNumeric(left) && isNumeric(right)) return calculateNumbers(operator, left, right);
  if (operator === '%' && typeof left === 'string') return percentFormat(left, right);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string') return concatenate(left, right);
  if (operator === '+' && Array.isArray(left) && Array.isArray(right)) {
    checkLimit('items', left.length + right.length);
    const joined = left.concat(right.slice());
    return isTuple(left) && isTuple(right) ? tuple(joined) : joined;
  }
  const repeated = operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined;
  return (
    repeated ??
    (left instanceof Marker ? left.calculate?.(operator, right, false) : undefined) ??
    (right instanceof Marker ? right.calculate?.(operator, left, true) : undefined) ??
    fail(
      `Cannot apply ${operator} to ${typeName(defined(left))} and ${typeName(defined(right))}.`,
      'Convert one side with the int or string filter, or join text with ~.',
    )
  );
}

function calculateNumbers(operator: Operator, left: Numeric, right: Numeric): Value {
  if (['/', '//', '%'].includes(operator) && Number(right) === 0) fail('Division by zero.');
  if (typeof left === 'number' || typeof right === 'number') return FLOATS[operator](toFloat(left), toFloat(right));
  return INTEGERS[operator](BigInt(left), BigInt(right));
}

function repeat(sequence: Value, times: Value): Value | undefined {
  if (typeof times !== 'bigint' && typeof times !== 'boolean') return undefined;
  if (typeof sequence === 'string') return repeatText(sequence, Number(times));
  if (!Array.isArray(sequence)) return undefined;
  const length = sequence.length && sequence.length * Number(times);
  checkLimit('items', length);
  return Array.from({ length }, (_, index) => sequence[index % sequence.length] ?? null);
}
