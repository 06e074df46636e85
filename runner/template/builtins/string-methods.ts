import type { Dict, Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { Bytes, toBytes } from '../python/bytes.ts';
import { braceFormat } from '../python/format.ts';
import { character, pad } from '../python/style.ts';
import { joinText, repeatText, SPACE, splitLines } from '../python/text.ts';
import { characters, entries, isMapping, sliceText, tuple, wrongType } from '../python/values.ts';
import { unicode } from '../unicode.ts';
import {
  any,
  define,
  integer,
  keywords,
  list,
  mapping,
  nullable,
  off,
  optional,
  type Parameter,
  rest,
  string,
  type Table,
  unary,
} from './define.ts';

const reversed = (value: string) => [...value].reverse().join('');
const WORD = new RegExp(`[^${SPACE}]+`, 'g');
const BLANK = new RegExp(`^[${SPACE}]+$`);

function split(value: string, separator: string | undefined, limit: number): string[] {
  if (separator === '') fail('Cannot split on an empty separator.', 'Use the list filter for characters.');
  if (separator !== undefined) {
    const parts = value.split(separator);
    return limit < 0 || parts.length <= limit ? parts : [...parts.slice(0, limit), parts.slice(limit).join(separator)];
  }
  if (limit < 0) return [...(value.match(WORD) ?? [])];
  const words = [...value.matchAll(WORD)].slice(0, limit + 1);
  return words.map((word, index) => (index === limit ? value.slice(word.index) : word[0]));
}

function splitFromEnd(value: string, separator: string | undefined, limit: number): string[] {
  return split(reversed(value), separator && reversed(separator), limit)
    .map(reversed)
    .reverse();
}

export function strip(value: string, chars?: string, sides: 'both' | 'left' | 'right' = 'both'): string {
  const all = characters(value);
  const goes = (char = '') => (chars === undefined ? BLANK.test(char) : chars.includes(char));
  let [start, end] = [0, all.length];
  while (sides !== 'right' && start < end && goes(all[start])) start++;
  while (sides !== 'left' && start < end && goes(all[end - 1])) end--;
  return sliceText(value, start, end);
}

const stripping = (value: Parameter<string>, sides?: 'left' | 'right') =>
  define({ value, chars: nullable(string) }, (args) => strip(args.value, args.chars, sides));

/** A method that looks at the part between `start` and `end`, which is undefined if it starts past the text. */
function windowed<T>(sub: Parameter<T>, run: (part: string | undefined, sub: T, skipped: number) => Value) {
  return define(
    { value: string, sub, start: nullable(integer), end: nullable(integer) },
    ({ value, sub, start = 0, end }) => {
      const { length } = characters(value);
      return run(
        start > length ? undefined : sliceText(value, start, end),
        sub,
        start < 0 ? Math.max(length + start, 0) : start,
      );
    },
  );
}

function search(method: 'indexOf' | 'lastIndexOf', isRequired: boolean) {
  return windowed(string, (part, sub, skipped) => {
    const index = part?.[method](sub) ?? -1;
    if (index >= 0) return BigInt(skipped + characters(part?.slice(0, index) ?? '').length);
    return isRequired ? fail('The substring was not found.', 'Use find, which gives -1.') : -1n;
  });
}

function affix(method: 'startsWith' | 'endsWith') {
  const choices = { read: (value: Value) => [value].flat().map(string.read) };
  return windowed(choices, (part, affixes) => affixes.some((choice) => part?.[method](choice)));
}

export function center(value: string, width: number, fill = ' '): string {
  const gap = Math.max(width - characters(value).length, 0);
  // An odd gap puts its extra character on the left if the width is odd too.
  const before = Math.floor(gap / 2) + (gap % 2) * (width % 2);
  return repeatText(fill, before) + value + repeatText(fill, gap - before);
}

function justify(run: (value: string, width: number, fill: string) => string) {
  const single = {
    read: (fill: Value) =>
      characters(string.read(fill)).length === 1 ? string.read(fill) : wrongType('one character', fill),
  };
  return define({ value: string, width: integer, fill: optional(single, ' ') }, ({ value, width, fill }) =>
    run(value, width, fill),
  );
}

export function capitalize(value: string): string {
  return value
    .toLowerCase()
    .replace(/^./u, (first) => first.toUpperCase().replace(/(?<=.).+/u, (more) => more.toLowerCase()));
}

const title = (value: string) => value.replace(unicode`\p{Cased}+`, capitalize);
export const isLower = (value: string) => value === value.toLowerCase() && value !== value.toUpperCase();
export const isUpper = (value: string) => value === value.toUpperCase() && value !== value.toLowerCase();
const matches = (pattern: () => RegExp) => unary(string, (value) => value.search(pattern()) === 0);
const codeOf = (char: string) => BigInt(char.codePointAt(0) ?? 0);
const splitting = { value: string, sep: nullable(string), maxsplit: optional(integer, -1) };

function expandTabs(line: string, size: number): string {
  return line
    .split('\t')
    .reduce((done, part) => done + repeatText(' ', size > 0 ? size - (characters(done).length % size) : 0) + part);
}

const makeTable = define(
  { _: any, from: any, to: optional(string, ''), unwanted: optional(string, '') },
  ({ from, to, unwanted }) => {
    if (isMapping(from))
      return new Map(entries(from).map(([key, item]) => [typeof key === 'string' ? codeOf(key) : key, item]));
    const [keys, codes] = [[...string.read(from)], [...to].map(codeOf)];
    if (keys.length !== codes.length) fail('The two texts of maketrans must be as long as each other.');
    const table: Dict = new Map(keys.map((char, at) => [codeOf(char), codes[at] ?? null]));
    for (const char of unwanted) table.set(codeOf(char), null);
    return table;
  },
);

/** The methods that are filters too. A filter takes any value for its text. */
export function sharedStringFunctions(value: Parameter<string>): Table {
  return {
    lower: unary(value, (text) => text.toLowerCase()),
    upper: unary(value, (text) => text.toUpperCase()),
    capitalize: unary(value, capitalize),
    split: define(splitting, ({ value, sep, maxsplit }) => split(value, sep, maxsplit)),
    replace: define({ value, old: value, new: value, count: nullable(integer) }, (args) => {
      const { value, old, count = -1 } = args;
      if (old !== '') return joinText(split(value, old, count), args.new);
      return joinText([...value, ''].map((char, index) => (count < 0 || index < count ? args.new + char : char)));
    }),
  };
}

export const stringMethods: Table = {
  ...sharedStringFunctions(string),
  strip: stripping(string),
  lstrip: stripping(string, 'left'),
  rstrip: stripping(string, 'right'),
  find: search('indexOf', false),
  rfind: search('lastIndexOf', false),
  index: search('indexOf', true),
  rindex: search('lastIndexOf', true),
  count: windowed(string, (part, sub) =>
    BigInt(part === undefined ? 0 : sub ? part.split(sub).length - 1 : characters(part).length + 1),
  ),
  startswith: affix('startsWith'),
  endswith: affix('endsWith'),
  ljust: justify((value, width, fill) => pad(value, { fill, width, align: '<' })),
  rjust: justify((value, width, fill) => pad(value, { fill, width, align: '>' })),
  center: justify(center),
  zfill: define({ value: string, width: integer }, ({ value, width }) =>
    value.replace(/^[-+]?/, `$&${repeatText('0', width - characters(value).length)}`),
  ),
  expandtabs: define({ value: string, tabsize: optional(integer, 8) }, ({ value, tabsize }) =>
    joinText(value.split(/(?<=[\r\n])/).map((line) => expandTabs(line, tabsize))),
  ),
  isdecimal: matches(() => unicode`^\p{Nd}+$`),
  isdigit: matches(() => unicode`^[\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+$`),
  isnumeric: matches(() => unicode`^\p{N}+$`),
  isalpha: matches(() => unicode`^\p{L}+$`),
  isalnum: matches(() => unicode`^[\p{L}\p{N}]+$`),
  isspace: matches(() => BLANK),
  isascii: matches(() => unicode`^\p{ASCII}*$`),
  isidentifier: matches(() => unicode`^[\p{XIDS}_]\p{XIDC}*$`),
  isprintable: matches(() => unicode`^(?: |[^\p{C}\p{Z}])*$`),
  islower: unary(string, isLower),
  isupper: unary(string, isUpper),
  istitle: unary(string, (value) => value === title(value) && value !== value.toLowerCase()),
  title: unary(string, title),
  casefold: unary(string, (value) => value.toUpperCase().toLowerCase().replaceAll('ς', 'σ')),
  swapcase: unary(string, (value) =>
    value.replace(unicode`\p{L}`, (char) => (isLower(char) ? char.toUpperCase() : char.toLowerCase())),
  ),
  rsplit: define(splitting, ({ value, sep, maxsplit }) => splitFromEnd(value, sep, maxsplit)),
  splitlines: define({ value: string, keepends: off }, ({ value, keepends }) => splitLines(value, keepends)),
  partition: define({ value: string, sep: string }, ({ value, sep }) => {
    const [before = '', after] = split(value, sep, 1);
    return tuple([before, after === undefined ? '' : sep, after ?? '']);
  }),
  rpartition: define({ value: string, sep: string }, ({ value, sep }) => {
    const [after = '', before] = splitFromEnd(value, sep, 1).reverse();
    return tuple([before ?? '', before === undefined ? '' : sep, after]);
  }),
  join: define({ value: string, items: list }, ({ value, items }) => joinText(items.map(string.read), value)),
  format: define({ value: string, rest, keywords }, ({ value, rest, keywords }) =>
    braceFormat(value, rest, (name) => keywords.get(name)),
  ),
  format_map: define({ value: string, mapping }, ({ value, mapping }) =>
    braceFormat(value, [], (name) => mapping.get(name)),
  ),
  removeprefix: define({ value: string, prefix: string }, ({ value, prefix }) =>
    value.startsWith(prefix) ? value.slice(prefix.length) : value,
  ),
  removesuffix: define({ value: string, suffix: string }, ({ value, suffix }) =>
    value.endsWith(suffix) ? value.slice(0, value.length - suffix.length) : value,
  ),
  maketrans: makeTable,
  translate: define({ value: string, table: mapping }, ({ value, table }) => {
    const swap = (char: string, other = table.get(codeOf(char))) =>
      other === undefined ? char : typeof other === 'bigint' ? character(other) : string.read(other ?? '');
    return joinText(Array.from(value, (char) => swap(char)));
  }),
  encode: define(
    { value: string, encoding: optional(string, 'utf8') },
    ({ value, encoding }) => new Bytes(toBytes(value, encoding)),
  ),
};
