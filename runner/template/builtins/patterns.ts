import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { joinText } from '../python/text.ts';
import { tuple } from '../python/values.ts';
import { expandReplacement, pythonRegExp } from '../regex.ts';
import { define, flag, integer, optional, rest, string, type Table, text } from './define.ts';

const off = optional(flag, false);

function compile(pattern: string, options: { ignorecase: boolean; multiline: boolean }, flags = ''): RegExp {
  return pythonRegExp(pattern, flags + (options.ignorecase ? 'i' : '') + (options.multiline ? 'm' : ''));
}

function group(match: RegExpMatchArray, reference: Value): Value {
  const expanded = expandReplacement(string.read(reference), match);
  const name = /^\\(?:g<(\w+)>|(\d+))$/.exec(string.read(reference))?.slice(1).join('');
  if (!name) return fail("The filter 'regex_search' takes references to groups.", 'Write \\1 or \\g<name>.');
  return (match[Number(name)] ?? match.groups?.[name]) === undefined ? null : expanded;
}

export const patternFilters: Table = {
  regex_replace: define(
    {
      value: text,
      pattern: string,
      replacement: optional(string, ''),
      ignorecase: off,
      multiline: off,
      count: optional(integer, 0),
    },
    (args) => {
      const parts: string[] = [];
      let done = 0;
      for (const match of [...args.value.matchAll(compile(args.pattern, args, 'g'))].slice(
        0,
        args.count || undefined,
      )) {
        parts.push(args.value.slice(done, match.index), expandReplacement(args.replacement, match));
        done = match.index + match[0].length;
      }
      return joinText([...parts, args.value.slice(done)]);
    },
  ),
  regex_search: define({ value: text, regex: string, groups: rest, ignorecase: off, multiline: off }, (args) => {
    const match = compile(args.regex, args).exec(args.value);
    if (!match) return null;
    return args.groups.length === 0 ? match[0] : args.groups.map((reference) => group(match, reference));
  }),
  regex_findall: define({ value: text, regex: string, multiline: off, ignorecase: off }, (args) => {
    return Array.from(args.value.matchAll(compile(args.regex, args, 'g')), ([whole, ...groups]) => {
      if (groups.length > 1) return tuple(groups.map((found) => found ?? ''));
      return groups.length === 0 ? whole : (groups[0] ?? '');
    });
  }),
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
      if (args.match_type !== 'match' && args.match_type !== 'search') {
        fail(
          `The match_type '${args.match_type}' is not supported.`,
          "Use 'match' or 'search', with \\Z to reach the end.",
        );
      }
      return compile(args.pattern, args, args.match_type === 'match' ? 'y' : '').test(args.value);
    },
  );
}

export const patternTests: Table = {
  match: patternTest('match'),
  search: patternTest('search'),
  regex: patternTest('search'),
};
