import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { getItem, missingItem } from './access.ts';
import { defined, Marker } from './markers.ts';
import { truncate } from './numbers.ts';
import { character, formatFloat, formatInteger, pad, type Style } from './style.ts';
import { ascii, repr, toText } from './text.ts';
import {
  characters,
  isMapping,
  isNumeric,
  isTuple,
  sliceText,
  toList,
  toMapping,
  typeName,
  wrongType,
} from './values.ts';

const CONVERSIONS: Record<string, (value: Value) => string> = { s: toText, r: repr, a: ascii };
const REMEDY = 'Give one value for each placeholder.';
const lacking = () => fail('The format has a placeholder with no value.', REMEDY);
const optionalNumber = (digits: string | undefined) => (digits === undefined ? undefined : Number(digits));

function fillIn(template: string, placeholder: RegExp, fill: (match: RegExpExecArray) => string): string {
  let result = '';
  let done = 0;
  for (const match of template.matchAll(placeholder)) {
    result += template.slice(done, match.index) + fill(match);
    done = match.index + match[0].length;
    checkLimit('characters', result.length);
  }
  return result + template.slice(done);
}

/** Python's `'%05d' % values`. */
export function percentFormat(template: string, values: Value): string {
  const queue = isTuple(values) ? toList(values) : [values];
  let used = 0;
  const next = () => (used < queue.length ? (queue[used++] ?? null) : lacking());
  const size = (written: string) => {
    const value = written === '*' ? next() : BigInt(written);
    return typeof value === 'bigint' ? Number(value) : wrongType('an integer for *', value);
  };
  const result = fillIn(template, /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs, (match) => {
    const [, key, flags = '', written = '', places, type = ''] = match;
    if (match[0] === '%%') return '%';
    const width = size(written);
    const precision = places === undefined ? undefined : Math.max(size(places), 0);
    const value = key === undefined ? next() : toMapping(values).get(key);
    const isLeft = flags.includes('-') || width < 0;
    const hasZeros = flags.includes('0') && !isLeft && !'srac'.includes(type);
    return percentValue(value === undefined ? lacking() : value, {
      fill: hasZeros ? '0' : ' ',
      align: isLeft ? '<' : hasZeros ? '=' : '>',
      sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
      alternate: flags.includes('#'),
      width: Math.abs(width),
      precision,
      type,
    });
  });
  const isContainer = isMapping(defined(values)) || (Array.isArray(values) && !isTuple(values));
  if (used < queue.length && !isContainer) fail('The format has fewer placeholders than values.', REMEDY);
  return result;
}

function percentValue(value: Value, style: Style): string {
  const { type } = style;
  const convert = CONVERSIONS[type];
  if (convert) return pad(sliceText(convert(value), 0, style.precision), style);
  if (type === 'c' && typeof value === 'string' && characters(value).length === 1) return pad(value, style);
  if (!/[cdiuoxXeEfFgG]/.test(type)) fail(`There is no format '%${type}'.`, 'Write %% for a percent sign.');
  if (!isNumeric(value)) return wrongType(`a number for the format '${type}'`, value);
  if (/[efg]/i.test(type)) return formatFloat(value, style);
  if (typeof value === 'number' && /[coxX]/.test(type)) return wrongType(`an integer for the format '${type}'`, value);
  return type === 'c' ? pad(character(BigInt(value)), style) : formatInteger(truncate(value), style);
}

const FIELD = /\{\{|\}\}|\{([^{}:![\].]*)((?:\.\w+|\[[^[\]{}]+\])*)(?:!([sra]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const toIndex = (key: string) => (/^\d+$/.test(key) ? BigInt(key) : key);

/** Python's `'{:>5}'.format(...)`. */
export function braceFormat(template: string, positional: Value[], named: (name: string) => Value | undefined): string {
  let [next, numbered] = [0, false];
  const fill = ([whole, name, path = '', conversion = '', spec = '']: RegExpExecArray): string => {
    if (whole.length === 1) fail(`The format has a lone '${whole}'.`, 'Double a brace to show it.');
    if (name === undefined) return whole.slice(1);
    numbered ||= /^\d+$/.test(name);
    const root = /^\d*$/.test(name) ? positional[name === '' ? next++ : Number(name)] : named(name);
    if (numbered && next > 0) fail('The format mixes {} with numbered placeholders.', 'Number all or none.');
    const value = Array.from(
      path.matchAll(/\.(\w+)|\[(.+?)\]/g),
      ([, attribute, key = '']) => attribute ?? toIndex(key),
    ).reduce(
      (parent: Value, key) => {
        const item = getItem(parent, key);
        return item === undefined ? missingItem(`The placeholder ${whole}`, parent, key) : item;
      },
      root === undefined ? lacking() : root,
    );
    return formatValue(CONVERSIONS[conversion]?.(value) ?? defined(value), fillIn(spec, FIELD, fill));
  };
  return fillIn(template, FIELD, fill);
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%]?)$/su;

/** Python's `format(value, spec)`. */
export function formatValue(value: Value, spec: string): string {
  if (spec === '') return toText(value);
  if (value instanceof Marker && value.format) return value.format(spec);
  const refuse = () => fail(`The format '${spec}' does not fit a value of type ${typeName(value)}.`);
  const [, fill, align, sign = '', z, alternate, zero, width, separator = '', precision, type = ''] =
    SPEC.exec(spec) ?? refuse();
  const style: Style = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (typeof value === 'string' ? '<' : zero ? '=' : '>'),
    sign: sign.replace('-', ''),
    alternate: Boolean(alternate),
    width: Number(width),
    precision: optionalNumber(precision),
    type,
    separator,
    noNegativeZero: Boolean(z),
  };
  if (typeof value === 'string') {
    const fits = /^s?$/.test(type) && !sign && !alternate && !separator && align !== '=';
    return fits ? pad(sliceText(value, 0, style.precision), style) : refuse();
  }
  if (!isNumeric(value)) return refuse();
  if (/[efg%]/i.test(type) || (typeof value === 'number' && /^n?$/.test(type))) return formatFloat(value, style);
  if (typeof value === 'number' || precision !== undefined || !/^[bcdnoxX]?$/.test(type)) return refuse();
  return type === 'c' ? pad(character(BigInt(value)), style) : formatInteger(BigInt(value), style);
}
