import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { braceFormat } from '../python/format.ts';
import { joinText, repeatText, splitLines } from '../python/text.ts';
import { tuple } from '../python/values.ts';
import {
  define,
  flag,
  integer,
  keywords,
  list,
  nullable,
  optional,
  rest,
  string,
  type Table,
  text,
  unary,
} from './define.ts';

const reversed = (value: string) => [...value].reverse().join('');

function split(value: string, separator: string | undefined, limit: number): string[] {
  if (separator === '') fail('Cannot split on an empty separator.', 'Use the list filter for characters.');
  if (separator !== undefined) {
    const parts = value.split(separator);
    return limit < 0 || parts.length <= limit ? parts : [...parts.slice(0, limit), parts.slice(limit).join(separator)];
  }
  const words = [...value.matchAll(/\S+/g)].slice(0, limit < 0 ? undefined : limit + 1);
  return words.map((word, index) => (index === limit ? value.slice(word.index) : word[0]));
}

function strip(sides: { left: boolean; right: boolean }) {
  return define({ value: text, chars: nullable(string) }, ({ value, chars }) => {
    const all = [...value];
    const isKept = (char: string) => (chars === undefined ? char.trim() !== '' : !chars.includes(char));
    if (!all.some(isKept)) return '';
    return all
      .slice(sides.left ? all.findIndex(isKept) : 0, sides.right ? all.findLastIndex(isKept) + 1 : undefined)
      .join('');
  });
}

/** Python counts characters where JavaScript counts UTF-16 units. */
function search(method: 'indexOf' | 'lastIndexOf', whenAbsent: () => Value) {
  return define(
    { value: string, sub: string, start: optional(integer, 0), end: nullable(integer) },
    ({ value, sub, start, end }) => {
      const all = [...value];
      const window = all.slice(start, end).join('');
      const index = window[method](sub);
      return index < 0 ? whenAbsent() : BigInt(all.slice(0, start).length + [...window.slice(0, index)].length);
    },
  );
}

function affix(method: 'startsWith' | 'endsWith') {
  const choices = { read: (value: Value) => [value].flat().map(string.read) };
  return define({ value: string, affix: choices }, ({ value, affix }) => affix.some((choice) => value[method](choice)));
}

function justify(side: 'left' | 'right') {
  return define({ value: string, width: integer, fill: optional(string, ' ') }, ({ value, width, fill }) => {
    const padding = repeatText(fill, width - [...value].length);
    return side === 'left' ? value + padding : padding + value;
  });
}

export function capitalize(value: string): string {
  return value.toLowerCase().replace(/^./u, (first) => first.toUpperCase());
}

const matches = (pattern: RegExp) => unary(string, (value) => pattern.test(value));
const splitting = { value: string, sep: nullable(string), maxsplit: optional(integer, -1) };

/** The methods that are filters too. */
export const sharedStringFunctions = {
  lower: unary(text, (value) => value.toLowerCase()),
  upper: unary(text, (value) => value.toUpperCase()),
  capitalize: unary(text, capitalize),
  split: define(splitting, ({ value, sep, maxsplit }) => split(value, sep, maxsplit)),
  replace: define({ value: text, old: text, new: text, count: nullable(integer) }, (args) => {
    const { value, old, count = -1 } = args;
    if (old !== '') return joinText(split(value, old, count), args.new);
    return joinText([...value, ''].map((char, index) => (count < 0 || index < count ? args.new + char : char)));
  }),
};
export const trim = strip({ left: true, right: true });

export const stringMethods: Table = {
  ...sharedStringFunctions,
  strip: trim,
  lstrip: strip({ left: true, right: false }),
  rstrip: strip({ left: false, right: true }),
  find: search('indexOf', () => -1n),
  rfind: search('lastIndexOf', () => -1n),
  index: search('indexOf', () => fail('The substring was not found.', 'Use find, which gives -1.')),
  startswith: affix('startsWith'),
  endswith: affix('endsWith'),
  ljust: justify('left'),
  rjust: justify('right'),
  isdigit: matches(/^\p{Nd}+$/u),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  title: unary(string, (value) => value.replace(/\p{L}+/gu, capitalize)),
  rsplit: define(splitting, ({ value, sep, maxsplit }) =>
    split(reversed(value), sep && reversed(sep), maxsplit)
      .map(reversed)
      .reverse(),
  ),
  splitlines: define({ value: string, keepends: optional(flag, false) }, ({ value, keepends }) =>
    splitLines(value, keepends),
  ),
  partition: define({ value: string, sep: string }, ({ value, sep }) => {
    const [before = '', after] = split(value, sep, 1);
    return tuple([before, after === undefined ? '' : sep, after ?? '']);
  }),
  count: define({ value: string, sub: string }, ({ value, sub }) => BigInt(split(value, sub, -1).length - 1)),
  join: define({ value: string, items: list }, ({ value, items }) => joinText(items.map(string.read), value)),
  format: define({ value: string, rest, keywords }, ({ value, rest, keywords }) => braceFormat(value, rest, keywords)),
  removeprefix: define({ value: string, prefix: string }, ({ value, prefix }) =>
    value.startsWith(prefix) ? value.slice(prefix.length) : value,
  ),
  removesuffix: define({ value: string, suffix: string }, ({ value, suffix }) => {
    return value.endsWith(suffix) ? value.slice(0, value.length - suffix.length) : value;
  }),
  zfill: define({ value: string, width: integer }, ({ value, width }) =>
    value.replace(/^[-+]?/, `$&${repeatText('0', width - value.length)}`),
  ),
};
