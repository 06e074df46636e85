import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { finite, power } from '../python/arithmetic.ts';
import { formatValue } from '../python/format.ts';
import { absolute, bitLength, parseDecimal, parseInteger, round, toFloat, truncate } from '../python/numbers.ts';
import { isNumeric } from '../python/values.ts';
import {
  any,
  bigInteger,
  define,
  float,
  integer,
  nullable,
  number,
  off,
  optional,
  string,
  type Table,
  text,
  unary,
} from './define.ts';

function readFloat(value: Value): number | undefined {
  if (isNumeric(value)) return toFloat(value);
  return typeof value === 'string' ? parseDecimal(value) : undefined;
}

const UNITS = 'BKMGTPEZY';

const humanReadable = define({ size: float, isbits: off, unit: nullable(string) }, ({ size, isbits, unit }) => {
  const fits = (letter: string, step: number) =>
    unit === undefined ? size >= 1024 ** step : letter === unit.toUpperCase();
  const step = Math.max([...UNITS].findLastIndex(fits), 0);
  const base = isbits ? 'bits' : 'Bytes';
  return `${formatValue(size / 1024 ** step, '.2f')} ${step === 0 ? base : `${UNITS[step]}${base[0]}`}`;
});

const PREFIXES = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zetta', 'yotta'];

const humanToBytes = define(
  { size: text, default_unit: nullable(string), isbits: off },
  ({ size, default_unit, isbits }) => {
    const refuse = () => fail('The text is not a size.', `Write it like 10, 1.5K or 2 ${isbits ? 'Mb' : 'MB'}.`);
    const [, digits, unit = default_unit ?? 'B'] = /^(\d+|\d*\.\d+)\s*([a-z]+)?$/i.exec(size.trimEnd()) ?? refuse();
    const step = UNITS.indexOf(unit.charAt(0).toUpperCase());
    const [letter, word] = isbits ? ['b', 'bit'] : ['B', 'byte'];
    const isKnown =
      unit.length === 1 || unit === `${UNITS[step]}${letter}` || unit.toLowerCase() === PREFIXES[step] + word;
    return step >= 0 && isKnown ? truncate(round(Number(digits) * 1024 ** step, 0)) : refuse();
  },
);

const fileSizeFormat = define({ value: any, binary: off }, ({ value, binary }) => {
  const size = readFloat(value) ?? float.read(value);
  const base = binary ? 1024 : 1000;
  if (size < base) return size === 1 ? '1 Byte' : `${truncate(size)} Bytes`;
  const step = Math.max(
    [...UNITS].findLastIndex((_, at) => size >= base ** at),
    1,
  );
  const prefix = binary ? `${UNITS[step]}i` : UNITS.replace('K', 'k')[step];
  return `${formatValue(size / base ** step, '.1f')} ${prefix}B`;
});

export const numberFilters: Table = {
  int: define({ value: any, default: optional(any, 0n), base: optional(integer, 10) }, (args) => {
    const exact = typeof args.value === 'string' ? parseInteger(args.value, args.base) : args.value;
    if (typeof exact === 'bigint') return exact;
    const near = readFloat(args.value);
    return near !== undefined && Number.isFinite(near) ? truncate(near) : args.default;
  }),
  float: define({ value: any, default: optional(any, 0) }, (args) => readFloat(args.value) ?? args.default),
  abs: unary(number, (value) => (typeof value === 'number' ? Math.abs(value) : absolute(BigInt(value)))),
  round: define(
    { value: number, precision: optional(nullable(integer), 0), method: optional(string, 'common') },
    ({ value, precision, method }) => {
      const toWhole = choose('rounding method', method, { common: undefined, ceil: Math.ceil, floor: Math.floor });
      if (!toWhole) return precision === undefined ? truncate(round(value, 0)) : round(value, precision);
      const scale = 10 ** (precision ?? 0);
      // Adding zero turns a negative zero into the plain one that Python gets from an integer.
      return finite(toWhole(toFloat(value) * scale) / scale) + 0;
    },
  ),
  log: define({ value: float, base: optional(float, Math.E) }, ({ value, base }) =>
    finite(base === 10 ? Math.log10(value) : Math.log(value) / Math.log(base)),
  ),
  pow: define({ value: float, y: float }, ({ value, y }) => power(value, y)),
  root: define({ value: float, base: optional(float, 2) }, ({ value, base }) =>
    base === 2 ? finite(Math.sqrt(value)) : power(value, finite(1 / base)),
  ),
  human_readable: humanReadable,
  human_to_bytes: humanToBytes,
  filesizeformat: fileSizeFormat,
};

export const numberMethods: Table = {
  is_integer: unary(number, (value) => typeof value !== 'number' || Number.isInteger(value)),
  bit_length: unary(bigInteger, (value) => BigInt(bitLength(value))),
  bit_count: unary(bigInteger, (value) => BigInt(absolute(value).toString(2).replaceAll('0', '').length)),
};
