import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { padExponent, repeatText, repr, toText } from './text.ts';
import { isMapping, isNumeric, isTuple, toList, toMapping, wrongType } from './values.ts';

interface Style {
  fill: string;
  align: string | undefined;
  sign: string;
  prefixed: boolean;
  zeros: boolean;
  width: number;
  precision: number | undefined;
  type: string;
}

const RADIXES: Record<string, number> = { d: 10, i: 10, x: 16, X: 16, o: 8, b: 2 };
const REMEDY = 'Give one value for each placeholder.';

/** Python's `'%05d' % values`. */
export function percentFormat(template: string, values: Value): string {
  const queue = isTuple(values) ? [...toList(values)] : [values];
  const result = template.replace(
    /%(?:\(([^)]*)\))?([-+ #0]*)(\d*)(?:\.(\d+))?(.?)/gs,
    (_, key: string | undefined, flags: string, width: string, precision: string | undefined, type: string) => {
      if (type === '%') return '%';
      const value = key === undefined ? queue.shift() : toMapping(values).get(key);
      if (value === undefined) fail('The format has a placeholder with no value.', REMEDY);
      return formatValue(value, {
        fill: ' ',
        align: flags.includes('-') ? '<' : '>',
        sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
        prefixed: flags.includes('#'),
        zeros: flags.includes('0') && !flags.includes('-'),
        width: Number(width),
        precision: precision === undefined ? undefined : Number(precision),
        type,
      });
    },
  );
  if (queue.length > 0 && !isMapping(values)) fail('The format has fewer placeholders than values.', REMEDY);
  return result;
}

/** Python's `'{:>5}'.format(...)`. */
export function braceFormat(template: string, positional: Value[], named: Map<string, Value>): string {
  let next = 0;
  return template.replace(/\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}/g, (whole, key?: string, spec = '') => {
    if (key === undefined) return whole.slice(1);
    const value = /^\d*$/.test(key) ? positional[key === '' ? next++ : Number(key)] : named.get(key);
    if (value === undefined) fail(`The placeholder ${whole} has no value.`, REMEDY);
    const parts = /^(?:(.)?([<>^]))?([+ ])?(#)?(0)?(\d*)(?:\.(\d+))?([a-zA-Z])?$/u.exec(spec);
    if (!parts)
      fail(`The placeholder ${whole} is not supported.`, 'Use fill, alignment, sign, width, precision and type.');
    const [, fill = ' ', align, sign = '', prefixed, zeros, width, precision, type] = parts;
    return formatValue(value, {
      fill,
      align: align ?? (isNumeric(value) ? '>' : '<'),
      sign,
      prefixed: Boolean(prefixed),
      zeros: Boolean(zeros),
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      type: type ?? (typeof value === 'bigint' ? 'd' : typeof value === 'number' && precision ? 'g' : 's'),
    });
  });
}

function formatValue(value: Value, style: Style): string {
  const isText = style.type === 's' || style.type === 'r';
  const text = isText
    ? (style.type === 's' ? toText : repr)(value).slice(0, style.precision)
    : formatNumber(value, style);
  const gap = Math.max(style.width - [...text].length, 0);
  const before = style.align === '<' ? 0 : style.align === '^' ? Math.floor(gap / 2) : gap;
  return repeatText(style.fill, before) + text + repeatText(style.fill, gap - before);
}

function formatNumber(value: Value, { type, precision, sign, prefixed, zeros, width }: Style): string {
  if (!isNumeric(value)) return wrongType(`a number for the format '${type}'`, value);
  const radix = RADIXES[type];
  let digits: string;
  if (radix) {
    const whole = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
    digits = (whole < 0n ? -whole : whole).toString(radix).padStart(precision ?? 0, '0');
  } else if (type === 'f') digits = toFixed(Math.abs(Number(value)), precision ?? 6);
  else if (type === 'e') digits = padExponent(Math.abs(Number(value)).toExponential(precision ?? 6));
  else fail(`The format '${type}' is not supported.`, 'Use s, r, d, f, e, x, o or b, and %% for a percent sign.');
  const head = (Number(value) < 0 ? '-' : sign) + (prefixed && radix && radix !== 10 ? `0${type}` : '');
  const text = head + repeatText('0', zeros ? width - head.length - digits.length : 0) + digits;
  return type === 'X' ? text.toUpperCase() : text;
}

/** Python rounds an exact half to the even digit, where JavaScript rounds it up. */
export function toFixed(value: number, places: number): string {
  const exact = value.toFixed(100);
  const cut = exact.indexOf('.') + 1 + places;
  const kept = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : value.toFixed(places);
}
