import { dirname, join } from 'node:path';
import { readTextFile } from '../source/text-file.ts';
import type { Context } from './builtins/define.ts';
import { kindOf, searchFolders } from './controller.ts';
import type { Source } from './frame.ts';
import { DEFAULT_SYNTAX, type Syntax, type SyntaxOptions } from './syntax/ast.ts';
import { type Parsed, parseTemplate, parseWithHeader } from './syntax/parse.ts';

/** The template module's options, by its own names. Others may be passed too, and mean nothing here. */
export type FileOptions = { [Name in keyof Syntax]?: Syntax[Name] | undefined } & {
  src?: string | undefined;
  dest?: string | undefined;
};

export interface TemplateFile {
  parsed: Parsed;
  source: Source;
}

// Keyed by content, as a task may rewrite a template in the middle of a run.
const trees = new Map<string, Map<string, Parsed>>();

function load(path: string, given: FileOptions, parse: typeof parseTemplate): TemplateFile {
  const settings = Object.entries(DEFAULT_SYNTAX).map(([name, usual]) => [name, given[name as keyof Syntax] ?? usual]);
  const locator = ({ line, column }: { line: number; column: number }) => ({ file: path, line, column });
  const [text, manner] = [readTextFile(path), JSON.stringify([parse === parseTemplate, settings])];
  const known = trees.get(manner) ?? new Map<string, Parsed>();
  const parsed = known.get(text) ?? parse(text, Object.fromEntries(settings) as SyntaxOptions, locator);
  trees.set(manner, known.set(text, parsed));
  return { parsed, source: { locator, options: parsed.options } };
}

export function loadFile(path: string, options: FileOptions): TemplateFile {
  return load(path, options, parseWithHeader);
}

/** The places that a name in `include`, `import` or `extends` may mean. As in Jinja, it cannot climb out of them. */
export function includePaths(name: string, context: Context): string[] {
  if (name.split('/').includes('..')) return [];
  const main = context.variable('template_fullpath');
  const folders = searchFolders(context).concat(typeof main === 'string' ? dirname(main) : []);
  return [...new Set(folders.flatMap((folder) => [join(folder, 'templates', name), join(folder, name)]))];
}

/** One rendering reads a file once, however often it includes it. */
const included = new WeakMap<Context, Map<string, TemplateFile | undefined>>();

/** A header counts only in the first file, whose options the others share. */
export function loadIncluded(name: string, context: Context, options: Syntax): TemplateFile | undefined {
  const known = included.get(context) ?? new Map();
  included.set(context, known);
  if (!known.has(name)) {
    const path = includePaths(name, context).find((each) => kindOf(each)?.isFile());
    known.set(name, path && load(path, options, parseTemplate));
  }
  return known.get(name);
}
