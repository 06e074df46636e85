import type * as Csv from 'csv-parse/sync';
import { readBytes } from '../../source/text-file.ts';
import { any, type Context, nullable, optional, string, type Table } from '../builtins/define.ts';
import { findFile, readData } from '../controller.ts';
import { choose, fail } from '../errors.ts';
import { library } from '../library.ts';
import { checkLimit } from '../limits.ts';
import { codec } from '../python/bytes.ts';
import { pythonRegExp } from '../regex.ts';
import { perTerm, wholeNumber, yesOrNo } from './terms.ts';

const csv = library<typeof Csv>('csv-parse/sync');

const encoding = optional(string, 'utf-8');

function contentOf(args: { file: string; encoding: string }, context: Context): string {
  const path = findFile(args.file, 'files', context);
  return codec(args.encoding) === codec('utf8') ? readData(path) : codec(args.encoding).decode(readBytes(path));
}

/** Every host may look its own row up in the same file. */
let last = { text: '', delimiter: '', rows: [] as string[][] };

function rowsOf(text: string, delimiter: string, file: string): string[][] {
  try {
    const options = { delimiter, relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };
    if (last.text !== text || last.delimiter !== delimiter)
      last = { text, delimiter, rows: csv().parse(text, options) };
    return last.rows;
  } catch (error) {
    return fail(
      `${file} cannot be read as CSV at its line ${(error as { lines?: number }).lines ?? 1}.`,
      'Check its quotes and the delimiter.',
    );
  }
}

const csvfile = perTerm(
  {
    file: optional(string, 'ansible.csv'),
    delimiter: optional(string, 'TAB'),
    col: optional(wholeNumber, 1),
    keycol: optional(wholeNumber, 0),
    default: nullable(any),
    encoding,
  },
  (args, context) => {
    const rows = rowsOf(contentOf(args, context), args.delimiter === 'TAB' ? '\t' : args.delimiter, args.file);
    const row = rows.find((cells) => cells.at(args.keycol) === args.key);
    if (row)
      return [row.at(args.col) ?? fail(`The row in ${args.file} has no column ${args.col}.`, 'Columns count from 0.')];
    return [args.default ?? []].flat();
  },
);

type Section = Map<string, string | null>;

/** Python's INI files: only whole lines are comments, and a line that is indented further continues a value. */
function readSections(
  text: string,
  file: string,
  fold: (name: string) => string,
  allowsBare: boolean,
): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section | undefined;
  let open: { name: string; depth: number } | undefined;
  for (const [index, whole] of text.split(/\r\n?|\n/).entries()) {
    const [line, depth] = [whole.trim(), whole.search(/\S/)];
    if (/^(?:[#;]|$)/.test(line)) continue;
    const heading = /^\[(.+)\]/.exec(line)?.[1];
    const equals = line.search(/[=:]/);
    if (open && depth > open.depth) section?.set(open.name, `${section.get(open.name) ?? ''}\n${line}`);
    else if (heading) {
      [section, open] = [sections.get(heading) ?? new Map(), undefined];
      sections.set(heading, section);
    } else {
      if (!section || (equals < 0 && !allowsBare))
        fail(`Line ${index + 1} of ${file} is not a setting in a section.`, 'Write "name = value" below a [section].');
      open = { name: fold((equals < 0 ? line : line.slice(0, equals)).trim()), depth };
      section.set(open.name, equals < 0 ? null : line.slice(equals + 1).trim());
    }
  }
  return sections;
}

const no = optional(yesOrNo, false);

const ini = perTerm(
  {
    file: optional(string, 'ansible.ini'),
    section: optional(string, 'global'),
    type: optional(string, 'ini'),
    default: optional(any, ''),
    re: no,
    case_sensitive: no,
    allow_no_value: no,
    allow_none: no,
    interpolation: optional(yesOrNo, true),
    encoding,
  },
  (args, context) => {
    const heading = choose('type of file', args.type, { ini: '', properties: `[${args.section}]\n` });
    const fold = (name: string) => (args.case_sensitive ? name : name.toLowerCase());
    const sections = readSections(
      heading + contentOf(args, context),
      args.file,
      fold,
      args.allow_no_value || args.allow_none,
    );
    const own =
      sections.get(args.section) ?? fail(`${args.file} has no section [${args.section}].`, 'Name one with section=.');
    const values = new Map([...(sections.get('DEFAULT') ?? []), ...own]);
    const expand = (value: string): string => {
      const expanded = value.replace(/%(?:%|\(([^()]+)\)s)/g, (_, name?: string) =>
        name
          ? context.nested(() =>
              expand(values.get(fold(name)) ?? fail(`${args.file} refers to '${name}', which it lacks.`)),
            )
          : '%',
      );
      checkLimit('characters', expanded.length);
      return expanded;
    };
    const pattern = args.re && pythonRegExp(`^(?:${args.key})`);
    const names = pattern ? [...values.keys()].filter((name) => pattern.test(name)) : [fold(args.key)];
    return names.flatMap((name) => {
      const value = values.get(name);
      return value === undefined ? [args.default] : value === null ? [] : [args.interpolation ? expand(value) : value];
    });
  },
);

export const tableLookups: Table = { csvfile, ini };
