import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import type { Numeric } from './values.ts';

export const absolute = (value: bigint) => (value < 0n ? -value : value);

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : absolute(value).toString(2).length;
}

export function toFloat(value: Numeric): number {
  const float = Number(value);
  return typeof value === 'bigint' && !Number.isFinite(float) ? fail('The integer is too large for a float.') : float;
}

export function truncate(value: Numeric): bigint {
  if (typeof value !== 'number') return BigInt(value);
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : fail('Infinity and NaN cannot be made integers.');
}

/** The size of a finite number times `10 ** places`, rounded exactly and as Python does: a half goes to the even side. */
export function scaled(value: bigint | number, places: number): bigint {
  checkLimit('digits', Math.abs(places));
  let whole = value;
  let below = 1n;
  for (; typeof whole === 'number' && !Number.isInteger(whole); whole *= 2) below *= 2n;
  const above = absolute(BigInt(whole)) * 10n ** BigInt(Math.max(places, 0));
  below *= 10n ** BigInt(Math.max(-places, 0));
  const [quotient, twice] = [above / below, (above % below) * 2n];
  return twice > below || (twice === below && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** Python's `round`, which keeps the type. */
export function round(value: Numeric, places: number): bigint | number {
  if (typeof value === 'number') {
    return Number.isFinite(value) && value !== 0
      ? Math.sign(value) * Number(`${scaled(value, places)}e${-places}`)
      : value;
  }
  const whole = BigInt(value);
  return places >= 0 ? whole : scaled(whole, places) * 10n ** BigInt(-places) * (whole < 0n ? -1n : 1n);
}

/** Without its sign. */
export function fixed(value: number, places: number): string {
  const digits = String(scaled(value, places)).padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** The first `count` digits, and the power of ten of the first. */
export function significant(value: number, count: number): [digits: string, exponent: number] {
  if (value === 0) return [fixed(0, count - 1).replace('.', ''), 0];
  const exponent = Number(value.toExponential(100).split('e')[1]);
  const digits = String(scaled(value, count - 1 - exponent));
  return [digits.slice(0, count), exponent + digits.length - count];
}

/** Without the space around it and the underscores between its digits. Unicode has each script's digits in a row. */
function plainDigits(text: string): string {
  const isDigit = (code: number) => /\p{Nd}/u.test(String.fromCodePoint(code));
  const placeOf = (code: number): number => (isDigit(code - 1) ? placeOf(code - 1) + 1 : 0);
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=[\da-z])_(?=[\da-z])/g, '')
    .replace(/[^\P{Nd}0-9]/gu, (digit) => String(placeOf(digit.codePointAt(0) ?? 0) % 10));
}

/** Python's `float(text)`. */
export function parseDecimal(text: string): number | undefined {
  const digits = plainDigits(text);
  if (/^[-+]?(?:inf|infinity|nan)$/.test(digits)) return Number(digits.replace(/inf.*/, 'Infinity'));
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/.test(digits) ? Number(digits) : undefined;
}

const PREFIXES: Record<number, RegExp> = { 2: /^0b/, 8: /^0o/, 16: /^0x/ };

/** Python's `int(text, base)`. */
export function parseInteger(text: string, base: number): bigint | undefined {
  if (base === 10 && /^\d{1,20}$/.test(text)) return BigInt(text);
  const signed = plainDigits(text);
  const unsigned = signed.replace(/^[-+]/, '');
  const radix = base || Number(Object.entries(PREFIXES).find(([, prefix]) => prefix.test(unsigned))?.[0] ?? 10);
  const digits = Array.from(unsigned.replace(PREFIXES[radix] ?? '', ''), (digit) => Number.parseInt(digit, radix));
  if (digits.length === 0 || digits.length > 4300 || digits.some(Number.isNaN)) return undefined;
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  return signed.startsWith('-') ? -size : size;
}
