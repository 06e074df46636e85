import { InputError, type Position } from '../../source/errors.ts';
import type { Template } from '../../source/value.ts';
import { at, locate } from '../errors.ts';
import { DEFAULT_SYNTAX, type Expression, type SyntaxOptions, type Tree } from './ast.ts';
import { checkOptions, readHeader } from './header.ts';
import { parse } from './jinja.generated.js';

export interface Parsed extends Tree {
  /** With what its header set. The files that it includes are read the same way. */
  options: SyntaxOptions;
  /** Jinja drops a template's last newline, and Ansible then tops the result up to as many as the source had. */
  trailingNewlines: number;
}

/** Turns a line and column within a template into a position to show. */
export type Locator = (place: { line: number; column: number }) => Position | undefined;

interface PeggyError extends Error {
  expected: { text?: string; description?: string }[] | null;
  location: { start: { offset: number; line: number; column: number } };
}

export function countTrailingNewlines(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count++;
  return count;
}

export function parseTemplate(text: string, options: SyntaxOptions, locator: Locator): Parsed {
  const whole = text.replace(/\r\n?/g, '\n');
  const source = options.keep_trailing_newline ? whole : whole.replace(/\n$/, '');
  at(locator({ line: 1, column: 1 }), () => checkOptions(options));
  try {
    const tree = parse(source, { ...options, startRule: 'Template' });
    // A template that puts nothing out gives `none`, but an empty one gives empty text.
    if (source === '') tree.body.push({ type: 'text', text: '', line: 1, column: 1 });
    return { ...tree, options, trailingNewlines: countTrailingNewlines(whole) };
  } catch (error) {
    const inFile: Locator = ({ line, column }) => locator({ line: line + (options.skippedLines ?? 0), column });
    throw reword(error, source, inFile, 'Correct it, or wrap text that is not Jinja in {% raw %} and {% endraw %}.');
  }
}

export function parseWithHeader(text: string, options: SyntaxOptions, locator: Locator): Parsed {
  const [header, settings] = /^#jinja2:(.*)\n?/.exec(text) ?? [];
  if (header === undefined) return parseTemplate(text, options, locator);
  const overrides = at(locator({ line: 1, column: 1 }), () => readHeader(settings ?? ''));
  return parseTemplate(text.slice(header.length), { ...options, ...overrides, skippedLines: 1 }, locator);
}

const inlineTemplates = new Map<string, Parsed>();

/** Parses a template that was written in YAML or on the command line. */
export function parseInline(text: string, position: Position | undefined): Parsed {
  const parsed =
    inlineTemplates.get(text) ?? parseWithHeader(text, { ...DEFAULT_SYNTAX, literalBackslashes: true }, () => position);
  inlineTemplates.set(text, parsed);
  return parsed;
}

const expressions = new Map<string, Expression>();

/** Only in a `Template`, which the user is known to have written, are strings that hold `{{ }}` evaluated. */
export function parseExpression(source: string | Template, position: Position | undefined): Expression {
  const embeddedTemplates = typeof source !== 'string';
  const text = embeddedTemplates ? source.text : source;
  const key = `${embeddedTemplates} ${text}`;
  try {
    const parsed =
      expressions.get(key) ?? parse(text, { ...DEFAULT_SYNTAX, embeddedTemplates, startRule: 'BareExpression' });
    expressions.set(key, parsed);
    return parsed;
  } catch (error) {
    throw reword(error, text, () => position, "Write one Jinja expression without {{ }}, such as: name == 'value'.");
  }
}

function reword(error: unknown, source: string, locator: Locator, remedy: string): unknown {
  if (!(error instanceof SyntaxError && 'location' in error)) return locate(error, locator({ line: 1, column: 1 }));
  const { expected, location, message } = error as unknown as PeggyError;
  const problem = expected ? describeSurprise(source.slice(location.start.offset), expected) : message;
  return new InputError(`Jinja syntax error: ${problem}.`, { position: locator(location.start), remedy });
}

/** Peggy lists every token that could follow; the closing bracket, or the lack of a value, is the one that helps. */
function describeSurprise(rest: string, expected: NonNullable<PeggyError['expected']>): string {
  const token = /^(?:\}\}|%\}|\w{1,20}|\S)/u.exec(rest)?.[0];
  const found = token === undefined ? 'the text ends' : `found '${token}'`;
  const offers = (text: string) => expected.some((option) => (option.text ?? option.description) === text);
  if (offers('name')) return `${found} where ${offers('{') ? 'a value' : 'a name'} should be`;
  const closer = [')', ']', '}', '}}', '%}', ':', ...(offers('==') ? [] : ['in'])].find(offers);
  return closer ? `${found} where '${closer}' should be` : `${found} after a complete expression`;
}
