import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Value } from '../../source/value.ts';
import {
  any,
  type Context,
  define,
  flag,
  mapping,
  nullable,
  off,
  on,
  optional,
  rest,
  string,
  type Table,
} from '../builtins/define.ts';
import { strip } from '../builtins/string-methods.ts';
import { candidates, findFile, kindOf, readData } from '../controller.ts';
import { fail, UnsupportedError } from '../errors.ts';
import { namesMatching } from '../glob.ts';
import { Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { isMapping, toDict } from '../python/values.ts';
import { yesOrNo } from './terms.ts';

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

/** The variable through which a loop tells `first_found` which subfolder to look in first. */
export const SUBFOLDER = '_baton_subfolder';

const firstFound = define(
  { terms: rest, files: optional(any, []), paths: optional(any, []), skip: off },
  ({ terms, files, paths, skip }, context) => {
    const searches = terms.length > 0 ? terms.flat(3) : [files];
    const wanted = searches.flatMap((term) =>
      isMapping(term) ? combinations(term.get('files'), term.get('paths') ?? paths) : combinations(term, paths),
    );
    const given = context.variable(SUBFOLDER);
    const found = (given === undefined ? ['', 'files'] : [toText(given)])
      .flatMap((subfolder) => wanted.flatMap((name) => candidates(name, subfolder, context)))
      .find((path) => kindOf(path));
    if (found !== undefined) return [found];
    if (skip || searches.some((term) => isMapping(term) && yesOrNo.read(term.get('skip') ?? false))) return [];
    return fail(`None of these files was found: ${wanted.join(', ')}.`, 'Create one of them, or set skip: true.');
  },
);

/** The matches in the first folder that has any. Only the last part of a pattern may hold wildcards. */
function filesMatching(pattern: string, context: Context): string[] {
  for (const folder of candidates(dirname(pattern), 'files', context)) {
    const paths = namesMatching(folder, basename(pattern)).map((name) => join(folder, name));
    const files = paths.filter((path) => kindOf(path)?.isFile());
    if (files.length > 0) return files;
  }
  return [];
}

const delimiter = nullable(string);

const template = define(
  {
    terms: rest,
    template_vars: optional(mapping, new Map()),
    trim_blocks: nullable(flag),
    variable_start_string: delimiter,
    variable_end_string: delimiter,
    comment_start_string: delimiter,
    comment_end_string: delimiter,
    // Ansible takes these two and no longer heeds them.
    convert_data: on,
    jinja2_native: on,
  },
  (args, context) =>
    args.terms.map(string.read).map((src) => {
      const path = findFile(src, 'templates', context);
      if (!path.endsWith('.hbs')) return context.renderFile(path, { ...args, src }, toDict(args.template_vars));
      throw new UnsupportedError('The template lookup reads Jinja, not Handlebars.', {
        remedy: 'Write the file with the template module, or use a .j2 file.',
      });
    }),
);

const contentsOf = (terms: Value[], context: Context) =>
  terms.map((name) => readData(findFile(string.read(name), 'files', context)));

export const fileLookups: Table = {
  first_found: firstFound,
  fileglob: define({ terms: rest }, ({ terms }, context) =>
    terms.flat().flatMap((term) => filesMatching(string.read(term), context)),
  ),
  file: define({ terms: rest, lstrip: off, rstrip: on }, ({ terms, lstrip, rstrip }, context) =>
    contentsOf(terms, context)
      .map((content) => (lstrip ? strip(content, undefined, 'left') : content))
      .map((content) => (rstrip ? strip(content, undefined, 'right') : content)),
  ),
  unvault: define({ terms: rest }, ({ terms }, context) => contentsOf(terms, context)),
  template,
};
