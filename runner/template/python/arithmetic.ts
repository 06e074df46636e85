import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import type { Arithmetic } from '../syntax/ast.ts';
import { percentFormat } from './format.ts';
import { defined } from './markers.ts';
import { joinText, repeatText, toText } from './text.ts';
import { isNumeric, type Numeric, typeName } from './values.ts';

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
  '/': (a, b) => Number(a) / Number(b),
  '//': (a, b) => (a - modulo(a, b)) / b,
  '%': modulo,
  '**': (a, b) => {
    if (b < 0n) return Number(a) ** Number(b);
    checkLimit('digits', Math.log10(Math.abs(Number(a)) || 1) * Number(b));
    return a ** b;
  },
};

const FLOATS: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.round((a - FLOATS['%'](a, b)) / b),
  '%': (a, b) => (a % b !== 0 && a < 0 !== b < 0 ? (a % b) + b : a % b),
  '**': (a, b) => a ** b,
};

export function calculate(operator: Arithmetic, left: Value, right: Value): Value {
  if (operator === '~') return joinText([toText(left), toText(right)]);
  if (isNumeric(left) && isNumeric(right)) return calculateNumbers(operator, left, right);
  if (operator === '%' && typeof left === 'string') return percentFormat(left, right);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string') return joinText([left, right]);
  if (operator === '+' && Array.isArray(left) && Array.isArray(right)) {
    checkLimit('items', left.length + right.length);
    return [...left, ...right];
  }
  const repeated = operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined;
  return (
    repeated ??
    fail(
      `Cannot apply ${operator} to ${typeName(defined(left))} and ${typeName(defined(right))}.`,
      'Convert one side with the int or string filter, or join text with ~.',
    )
  );
}

function calculateNumbers(operator: Operator, left: Numeric, right: Numeric): Value {
  if (['/', '//', '%'].includes(operator) && Number(right) === 0) fail('Division by zero.');
  if (typeof left === 'number' || typeof right === 'number') return FLOATS[operator](Number(left), Number(right));
  return INTEGERS[operator](BigInt(left), BigInt(right));
}

function repeat(sequence: Value, times: Value): Value | undefined {
  if (typeof times !== 'bigint' && typeof times !== 'boolean') return undefined;
  if (typeof sequence === 'string') return repeatText(sequence, Number(times));
  if (!Array.isArray(sequence)) return undefined;
  const length = sequence.length * Number(times);
  checkLimit('items', length);
  return Array.from({ length }, (_, index) => sequence[index % sequence.length] ?? null);
}
