import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { tuple } from '../python/values.ts';
import { expandReplacement, groupOf, parseReplacement } from '../regex/replacement.ts';
import { pythonRegExp, withDeadline } from '../regex.ts';
import { define, integer, off, optional, rest, string, type Table, text } from './define.ts';

interface Search {
  value: string;
  ignorecase: boolean;
  multiline: boolean;
}

function matching<T>(pattern: string, args: Search, flags: string, work: (compiled: RegExp) => T): T {
  const compiled = pythonRegExp(pattern, flags + (args.ignorecase ? 'i' : '') + (args.multiline ? 'm' : ''));
  return withDeadline(compiled, args.value.length, () => work(compiled));
}

function group(match: RegExpMatchArray, reference: Value): Value {
  const name = /^\\(?:g<(.+)>|(\d+))/.exec(string.read(reference))?.slice(1).join('');
  if (!name) return fail("The filter 'regex_search' takes references to groups.", 'Write \\1 or \\g<name>.');
  return groupOf(match, name) ?? null;
}

const replace = define(
  {
    value: text,
    pattern: optional(string, ''),
    replacement: optional(string, ''),
    ignorecase: off,
    multiline: off,
    count: optional(integer, 0),
    mandatory_count: optional(integer, 0),
  },
  (args) =>
    matching(args.pattern, args, 'g', (compiled) => {
      parseReplacement(args.replacement);
      let [result, done, count] = ['', 0, 0];
      for (const match of args.value.matchAll(compiled)) {
        result += args.value.slice(done, match.index) + expandReplacement(args.replacement, match);
        checkLimit('characters', result.length);
        done = match.index + match[0].length;
        if (++count === args.count) break;
      }
      if (args.mandatory_count && count !== args.mandatory_count)
        fail(`The pattern matched ${count} time(s), not ${args.mandatory_count}.`);
      return result + args.value.slice(done);
    }),
);

export const patternFilters: Table = {
  regex_replace: replace,
  regex_search: define({ value: text, regex: string, groups: rest, ignorecase: off, multiline: off }, (args) => {
    const match = matching(args.regex, args, '', (compiled) => compiled.exec(args.value));
    if (!match) return null;
    return args.groups.length === 0 ? match[0] : args.groups.map((reference) => group(match, reference));
  }),
  regex_findall: define({ value: text, regex: string, multiline: off, ignorecase: off }, (args) =>
    matching(args.regex, args, 'g', (compiled) =>
      Array.from(args.value.matchAll(compiled), ([whole, ...groups], index) => {
        checkLimit('items', index);
        if (groups.length > 1) return tuple(groups.map((found) => found ?? ''));
        return groups.length === 0 ? whole : (groups[0] ?? '');
      }),
    ),
  ),
  regex_escape: define({ value: text, re_type: optional(string, 'python') }, ({ value, re_type }) => {
    if (re_type === 'posix_basic') return value.replace(/[\].[^$*\\]/g, '\\$&');
    if (re_type !== 'python') fail(`There is no re_type '${re_type}'.`, "Use 'python' or 'posix_basic'.");
    return value.replace(/[()[\]{}?*+\-|^$\\.&~# \t\n\r\v\f]/g, '\\$&');
  }),
};

function patternTest(defaultType: string) {
  return define(
    { value: text, pattern: string, ignorecase: off, multiline: off, match_type: optional(string, defaultType) },
    (args) => {
      const flags = choose('match_type', args.match_type, { search: '', match: 'y', fullmatch: 'y$' });
      return matching(args.pattern, args, flags, (compiled) => compiled.test(args.value));
    },
  );
}

export const patternTests: Table = {
  match: patternTest('match'),
  search: patternTest('search'),
  regex: patternTest('search'),
};
