import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { percentFormat } from '../python/format.ts';
import { joinText, repeatText, splitLines, toText } from '../python/text.ts';
import { tuple } from '../python/values.ts';
import {
  any,
  define,
  flag,
  integer,
  keywords,
  nullable,
  optional,
  rest,
  string,
  type Table,
  text,
  unary,
} from './define.ts';
import { capitalize, sharedStringFunctions, trim } from './string-methods.ts';

/** Spelled as Python's `shlex.quote` does it, so that a file that Ansible wrote stays unchanged. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

const COMMENT_STYLES = new Map([
  ['plain', { beginning: '', decoration: '# ', end: '' }],
  ['erlang', { beginning: '', decoration: '% ', end: '' }],
  ['c', { beginning: '', decoration: '// ', end: '' }],
  ['cblock', { beginning: '/*', decoration: ' * ', end: ' */' }],
  ['xml', { beginning: '<!--', decoration: ' - ', end: '-->' }],
]);

const part = nullable(string);
const count = optional(integer, 1);

const comment = define(
  {
    value: string,
    style: optional(string, 'plain'),
    decoration: part,
    beginning: part,
    end: part,
    prefix: part,
    postfix: part,
    prefix_count: count,
    postfix_count: count,
  },
  (args) => {
    const style =
      COMMENT_STYLES.get(args.style) ??
      fail(`There is no comment style '${args.style}'.`, `Use one of: ${[...COMMENT_STYLES.keys()].join(', ')}.`);
    const { decoration = style.decoration, beginning = style.beginning, end = style.end } = args;
    const { prefix = decoration.trimEnd(), postfix = decoration.trimEnd() } = args;
    const lines = args.value.split('\n');
    return joinText([
      beginning && `${beginning}\n`,
      prefix && repeatText(prefix === '\n' ? prefix : `${prefix}\n`, args.prefix_count),
      joinText(
        lines.map((line, index) =>
          line === '' && index < lines.length - 1 ? decoration.trimEnd() : decoration + line,
        ),
        '\n',
      ),
      repeatText(`\n${postfix}`, args.postfix_count),
      end && `\n${end}`,
    ]);
  },
);

const margin = { read: (width: Value) => (typeof width === 'string' ? width : repeatText(' ', integer.read(width))) };

export const textFilters: Table = {
  ...sharedStringFunctions,
  trim,
  comment,
  title: unary(text, (value) => value.replace(/[^-\s({[<]+/g, capitalize)),
  quote: unary(any, (value) => shellWord(value === null ? '' : toText(value))),
  format: define({ value: text, rest, keywords }, ({ value, rest, keywords }) =>
    percentFormat(value, keywords.size > 0 ? keywords : tuple(rest)),
  ),
  indent: define(
    { value: string, width: optional(margin, '    '), first: optional(flag, false), blank: optional(flag, false) },
    ({ value, width, first, blank }) => {
      const isIndented = (line: string, index: number) => (index === 0 ? first : blank || line !== '');
      return joinText(
        splitLines(`${value}\n`).map((line, index) => (isIndented(line, index) ? width + line : line)),
        '\n',
      );
    },
  ),
};
