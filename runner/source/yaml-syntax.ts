import { type Document, type ErrorCode, LineCounter, type ParsedNode, parseDocument, visit } from 'yaml';
import { InputError, type Position } from './errors.ts';

export interface Syntax {
  root: ParsedNode | null;
  locate(offset: number): Position;
}

type Complaint = [message: string, remedy: string];

export const UNQUOTED_TEMPLATE: Complaint = [
  'A value that starts with {{ must be quoted.',
  'Put quotes around the whole value: "{{ name }}".',
];
const INDENTATION: Complaint = [
  'This line does not fit the lines around it.',
  'Line up the entries of one list or mapping, write each as "key: value" or "- item", and close every [ and {.',
];
const TABS: Complaint = ['YAML cannot be indented with tabs.', 'Indent with spaces.'];
const NEEDS_QUOTES: Complaint = ['This value starts with a character that YAML reserves.', 'Put quotes around it.'];

// The parser's own messages can quote the file, which may hold secrets.
const COMPLAINTS: Partial<Record<ErrorCode, Complaint>> = {
  BAD_DQ_ESCAPE: ['A backslash in double quotes starts an escape.', 'Double the backslash, or use single quotes.'],
  BAD_SCALAR_START: NEEDS_QUOTES,
  BLOCK_AS_IMPLICIT_KEY: [
    'A second ": " follows a value, on this line or the next.',
    'Put quotes around a value that holds ": ", and line up the keys of one mapping.',
  ],
  MULTIPLE_DOCS: ['This file holds more than one YAML document.', 'Remove the second "---" line.'],
  RESOURCE_EXHAUSTION: ['This value is nested too deeply.', 'Flatten it.'],
  TAB_AS_INDENT: TABS,
  TAG_RESOLVE_FAILED: NEEDS_QUOTES,
  UNEXPECTED_TOKEN: [
    'This text is not expected here.',
    'Check the indentation. A value that starts with a quote or a bracket must end with it, or be quoted as a whole.',
  ],
};

const QUOTED_VALUE = /(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=[ \t]*(?:[#,\]}]|$))/msy;
const MAX_REPAIRS = 50;

/** The tree of one YAML document, with every scalar still text. */
export function parseSyntax(text: string, file: string, repairs = 0): Syntax {
  const lineCounter = new LineCounter();
  const options = { version: '1.1', schema: 'failsafe', resolveKnownTags: false, merge: false } as const;
  const document = parseDocument(text, {
    ...options,
    uniqueKeys: false,
    strict: false,
    prettyErrors: false,
    lineCounter,
  });
  const locate = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const complain = ([message, remedy]: Complaint, offset: number) =>
    new InputError(message, { remedy, position: locate(offset) });

  const control = text.search(/[^\P{Cc}\t\n\x85]/u);
  if (control >= 0) throw complain(['YAML cannot hold control characters.', 'Save the file as UTF-8 text.'], control);

  const [error] = document.errors;
  if (!error) return { root: document.contents, locate };
  const [offset] = error.pos;

  if (/^Missing closing .quote/.test(error.message)) {
    const start = startOfScalar(document, offset);
    const repaired = repairs < MAX_REPAIRS ? indentQuoted(text, start, locate(start).column) : text;
    if (repaired !== text) return parseSyntax(repaired, file, repairs + 1);
    throw complain(['This quote is never closed.', 'Close it, and indent any lines that continue the text.'], start);
  }
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset + 2);
  if (/^ *\t/.test(line)) throw complain(TABS, offset);
  if (/^[\s-]*[`@]/.test(line)) throw complain(NEEDS_QUOTES, offset);
  if (/^[\s-]*(?:[\w.-]+:\s+)?\{[{%]/.test(line)) throw complain(UNQUOTED_TEMPLATE, offset);
  throw complain(COMPLAINTS[error.code] ?? INDENTATION, offset);
}

function startOfScalar(document: Document, end: number): number {
  let start = end;
  visit(document, {
    Scalar(_, { range }) {
      if (range?.[1] === end) start = Math.min(start, range[0]);
    },
  });
  return start;
}

/** Ansible lets a quoted string continue at any indentation, and published roles rely on it. */
function indentQuoted(text: string, start: number, width: number): string {
  QUOTED_VALUE.lastIndex = start;
  const quoted = QUOTED_VALUE.exec(text)?.[0] ?? '';
  const indented = quoted.replace(/\n[ \t]*/g, `\n${' '.repeat(width)}`);
  return text.slice(0, start) + indented + text.slice(start + quoted.length);
}
