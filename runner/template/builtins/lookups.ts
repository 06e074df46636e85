import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { readTextFile } from '../../source/text-file.ts';
import type { Value } from '../../source/value.ts';
import { fail, UnsupportedError } from '../errors.ts';
import { Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { entries, isMapping, isTruthy, toList } from '../python/values.ts';
import { pythonRegExp } from '../regex.ts';
import {
  any,
  type Context,
  define,
  flag,
  mapping,
  optional,
  possiblyUndefined,
  rest,
  string,
  type Table,
} from './define.ts';

/** Where a relative name may be: in each folder of the search path, its conventional subfolder first. */
function candidates(name: string, subfolder: string, context: Context): string[] {
  const folders = toList(context.lookup('ansible_search_path') ?? ['.']).map(toText);
  return [...new Set(folders.flatMap((folder) => [resolve(folder, subfolder, name), resolve(folder, name)]))];
}

function findFile(name: Value, subfolder: string, context: Context): string {
  const paths = candidates(string.read(name), subfolder, context);
  return paths.find(existsSync) ?? fail(`The file '${name}' was not found.`, `Put it at one of: ${paths.join(', ')}.`);
}

/** Names that are undefined are passed over, as `{{ ansible_distribution }}.yml` is before facts are gathered. */
function names(value: Value | undefined, separators: RegExp): string[] {
  if (value === undefined || value === null || value instanceof Undefined) return [];
  return Array.isArray(value) ? value.flatMap((item) => names(item, separators)) : string.read(value).split(separators);
}

function combinations(files: Value | undefined, folders: Value | undefined): string[] {
  const prefixes = names(folders, /[,:;]/);
  const suffixes = names(files, /[,;]/);
  if (prefixes.length === 0) return suffixes;
  return prefixes.flatMap((folder) => suffixes.map((file) => (isAbsolute(file) ? file : join(folder, file))));
}

/** The variable through which a loop tells `first_found` to look in another subfolder than `files`. */
export const SUBFOLDER = '_baton_subfolder';

const firstFound = define(
  {
    terms: rest,
    files: optional(any, []),
    paths: optional(any, []),
    skip: optional(flag, false),
  },
  ({ terms, files, paths, skip }, context) => {
    const searches = terms.length > 0 ? terms.flat(2) : [files];
    const wanted = searches.flatMap((term) =>
      isMapping(term) ? combinations(term.get('files'), term.get('paths') ?? paths) : combinations(term, paths),
    );
    const subfolder = toText(context.lookup(SUBFOLDER) ?? 'files');
    const found = wanted.flatMap((name) => candidates(name, subfolder, context)).find(existsSync);
    if (found !== undefined) return [found];
    if (skip || searches.some((term) => isMapping(term) && isTruthy(term.get('skip') ?? false))) return [];
    return fail(`None of these files was found: ${wanted.join(', ')}.`, 'Create one of them, or set skip: true.');
  },
);

export const lookups: Table = {
  first_found: firstFound,
  env: define({ terms: rest, default: optional(possiblyUndefined, '') }, (args) => {
    return args.terms
      .map(toText)
      .map((name) => (Object.hasOwn(process.env, name) ? (process.env[name] ?? '') : args.default));
  }),
  vars: define({ terms: rest, default: optional<Value | undefined>(any, undefined) }, (args, context) => {
    return args.terms.map(string.read).map((name) => {
      const value = context.lookup(name);
      if (value !== undefined && !(value instanceof Undefined)) return value;
      return args.default === undefined
        ? (value ?? Undefined.named(`'${name}'`, name, () => context.names()))
        : args.default;
    });
  }),
  varnames: define({ terms: rest }, ({ terms }, context) => {
    const patterns = terms.map((term) => pythonRegExp(string.read(term)));
    return patterns.flatMap((pattern) => [...context.names()].filter((name) => pattern.test(name)));
  }),
  file: define(
    { terms: rest, lstrip: optional(flag, false), rstrip: optional(flag, true) },
    ({ terms, lstrip, rstrip }, context) => {
      return terms
        .map((name) => readTextFile(findFile(name, 'files', context)))
        .map((content) => (lstrip ? content.trimStart() : content))
        .map((content) => (rstrip ? content.trimEnd() : content));
    },
  ),
  template: define(
    { terms: rest, template_vars: optional(mapping, new Map()) },
    ({ terms, template_vars }, context) => {
      const extra = new Map(entries(template_vars).map(([name, value]) => [toText(name), value]));
      return terms.map((name) => {
        const path = findFile(name, 'templates', context);
        if (!path.endsWith('.hbs')) return context.renderFile(path, extra);
        throw new UnsupportedError('The template lookup reads Jinja, not Handlebars.', {
          remedy: 'Write the file with the template module, or use a .j2 file.',
        });
      });
    },
  ),
};
