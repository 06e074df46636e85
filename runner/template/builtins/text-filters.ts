import { choose, fail } from '../errors.ts';
import { percentFormat } from '../python/format.ts';
import { joinText, repeatText, toText } from '../python/text.ts';
import { tuple } from '../python/values.ts';
import { any, define, integer, keywords, nullable, optional, rest, string, type Table, text, unary } from './define.ts';
import { capitalize, sharedStringFunctions, strip } from './string-methods.ts';

/** Spelled as Python's `shlex.quote` does it, so that a file that Ansible wrote stays unchanged. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

const COMMENT_STYLES = {
  plain: { beginning: '', decoration: '# ', end: '' },
  erlang: { beginning: '', decoration: '% ', end: '' },
  c: { beginning: '', decoration: '// ', end: '' },
  cblock: { beginning: '/*', decoration: ' * ', end: ' */' },
  xml: { beginning: '<!--', decoration: ' - ', end: '-->' },
};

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
    newline: optional(string, '\n'),
  },
  (args) => {
    const style = choose('comment style', args.style, COMMENT_STYLES);
    const { decoration = style.decoration, beginning = style.beginning, end = style.end, newline } = args;
    const { prefix = decoration.trimEnd(), postfix = decoration.trimEnd() } = args;
    const lines = args.value
      .split(newline)
      .map((line, index, all) => (line === '' && index < all.length - 1 ? decoration.trimEnd() : decoration + line));
    return joinText([
      beginning && beginning + newline,
      prefix && repeatText(prefix === newline ? prefix : prefix + newline, args.prefix_count),
      joinText(lines, newline),
      repeatText(newline + postfix, args.postfix_count),
      end && newline + end,
    ]);
  },
);

export const textFilters: Table = {
  ...sharedStringFunctions(text),
  trim: define({ value: text, chars: nullable(string) }, ({ value, chars }) => strip(value, chars)),
  comment,
  title: unary(text, (value) => value.replace(/[^-\s({[<]+/g, capitalize)),
  quote: unary(any, (value) => shellWord(value === null ? '' : toText(value))),
  format: define({ value: text, rest, keywords }, ({ value, rest, keywords }) => {
    if (keywords.size > 0 && rest.length > 0) fail("The filter 'format' takes values by name or by place, not both.");
    return percentFormat(value, keywords.size > 0 ? keywords : tuple(rest));
  }),
};
