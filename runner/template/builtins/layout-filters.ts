import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { joinText, repeatText, repr, splitLines } from '../python/text.ts';
import { characters, sliceText } from '../python/values.ts';
import { unicode } from '../unicode.ts';
import { any, define, integer, off, on, optional, string, type Table, text, unary } from './define.ts';
import { center } from './string-methods.ts';

const size = (value: string) => characters(value).length;

/** Where a word may be broken: after a hyphen between letters, and around a dash of several. */
const hyphens = () =>
  unicode`(?<=\p{L}-?\p{L}-)(?=\p{L}-?\p{L})|(?<=[\p{L}\p{N}_!"'&.,?])(?=--+[\p{L}\p{N}_])|(?<=[\p{L}\p{N}_!"'&.,?]--+)(?=[\p{L}\p{N}_])`;
const isBlank = (chunk: string | undefined) => chunk?.trim() === '';

/** Breaks a line where Python's `textwrap` does. */
function wrap(line: string, width: number, breaksWords: boolean, breaksAtHyphens: boolean): string[] {
  const words = line.split(/([\t-\r ]+)/).filter(Boolean);
  const waiting = (
    breaksAtHyphens ? words.flatMap((word) => (word.includes('-') ? word.split(hyphens()) : word)) : words
  ).reverse();
  const lines: string[] = [];
  while (waiting.length > 0) {
    if (lines.length > 0 && isBlank(waiting.at(-1))) waiting.pop();
    const taken: string[] = [];
    let room = width;
    while (waiting.length > 0 && size(waiting.at(-1) ?? '') <= room) {
      taken.push(waiting.pop() ?? '');
      room -= size(taken.at(-1) ?? '');
    }
    const next = waiting.at(-1) ?? '';
    if (size(next) > width && breaksWords) {
      const fitting = sliceText(next, 0, room);
      const head = (breaksAtHyphens && /^-*[^-].*-/s.exec(fitting)?.[0]) || fitting;
      taken.push(head);
      waiting.splice(-1, 1, next.slice(head.length));
    } else if (size(next) > width && taken.length === 0) taken.push(waiting.pop() ?? '');
    if (isBlank(taken.at(-1))) taken.pop();
    if (taken.length > 0) lines.push(taken.join(''));
  }
  return lines;
}

const PRETTY_WIDTH = 80;

/** Python's `pprint` of a long text: one literal a line, each ending at a line end or a space. */
function prettyText(value: string): string {
  if (size(repr(value)) <= PRETTY_WIDTH) return repr(value);
  const lines = splitLines(value, true);
  const literals = lines.flatMap((line, index) => {
    const words = line.split(/(?<=\s)(?=\S)/);
    const parts = [''];
    for (const [at, word] of words.entries()) {
      const brackets = index === lines.length - 1 && at === words.length - 1 ? 2 : 1;
      const fits = size(repr(parts.at(-1) + word)) + brackets <= PRETTY_WIDTH;
      parts.push(fits ? parts.pop() + word : word);
    }
    return parts.filter(Boolean).map(repr);
  });
  return literals.length === 1 ? repr(value) : `(${joinText(literals, '\n ')})`;
}

const margin = { read: (width: Value) => (typeof width === 'string' ? width : repeatText(' ', integer.read(width))) };

export const layoutFilters: Table = {
  center: define({ value: text, width: optional(integer, 80) }, ({ value, width }) => center(value, width)),
  indent: define(
    { value: string, width: optional(margin, '    '), first: off, blank: off },
    ({ value, width, first, blank }) => {
      const isIndented = (line: string, index: number) => (index === 0 ? first : blank || line !== '');
      return joinText(
        splitLines(`${value}\n`).map((line, index) => (isIndented(line, index) ? width + line : line)),
        '\n',
      );
    },
  ),
  truncate: define(
    {
      value: string,
      length: optional(integer, 255),
      killwords: off,
      end: optional(string, '...'),
      leeway: optional(integer, 5),
    },
    ({ value, length, killwords, end, leeway }) => {
      if (length < size(end) || leeway < 0) fail('The length must hold the ending, and the leeway cannot be negative.');
      if (size(value) <= length + leeway) return value;
      const kept = sliceText(value, 0, length - size(end));
      return (killwords || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + end;
    },
  ),
  wordwrap: define(
    {
      value: string,
      width: optional(integer, 79),
      break_long_words: on,
      wrapstring: optional(string, '\n'),
      break_on_hyphens: on,
    },
    ({ value, width, break_long_words, wrapstring, break_on_hyphens }) => {
      if (width <= 0) fail('The width must be above zero.');
      const wrapped = splitLines(value).map((line) =>
        joinText(wrap(line, width, break_long_words, break_on_hyphens), wrapstring),
      );
      return joinText(wrapped, wrapstring);
    },
  ),
  wordcount: unary(text, (value) => BigInt(value.match(unicode`[\p{L}\p{N}_]+`)?.length ?? 0)),
  // Under Ansible, lists and mappings come out on one line.
  pprint: unary(any, (value) => (typeof value === 'string' ? prettyText(value) : repr(value))),
};
