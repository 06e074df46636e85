import type { Scalar } from '../../source/value.ts';
import { typePlainScalar } from '../../source/yaml-scalars.ts';
import { escapeCharacter, repr } from './text.ts';
import type { Page } from './yaml-page.ts';

interface Setting {
  indent: number;
  step: number;
  inFlow: boolean;
  /** A key on its value's line is never folded. */
  isKey: boolean;
  style: string;
}

const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufffd]|\ufeff/u;
const BREAK = /[\n\r\x85\u2028\u2029]/;
const SPACE_BEFORE_BREAK = / [\n\u2028\u2029]/;
const SPACE_AFTER_BREAK = /[\n\u2028\u2029] /;
const NEVER_PLAIN = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@` ]|[-?](?: |$))|:(?: |$)| #| $/;
const TIMESTAMP =
  /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;
const ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029', (char, at) => [char, '0abtnvfre"\\NLP'[at]]),
);

export const isMultiline = (text: string) => BREAK.test(text);

export function writeScalar(page: Page, value: Scalar, setting: Setting): void {
  // YAML 1.1 takes a number for a float only if it has a dot.
  const text =
    typeof value === 'number'
      ? repr(value)
          .replace(/^(-?\d+)e/, '$1.0e')
          .replace(/inf|nan/, '.$&')
      : String(value);
  const style = typeof value === 'string' || setting.style ? styleOf(text, setting) : '';
  if (style && typeof value !== 'string') page.indicator('!');
  if (style === '|') return void writeBlock(page, text, setting);
  page.indicator(style);
  if (style === '"') writeWords(page, text.replace(/[^ !#-[\]-~]/gu, escaped), setting, true);
  else writeLines(page, style ? text.replaceAll("'", "''") : text, setting);
  page.write(style);
}

function styleOf(text: string, { style, inFlow, isKey }: Setting): string {
  if (style === '"' || UNPRINTABLE.test(text) || SPACE_BEFORE_BREAK.test(text)) return '"';
  if (style === '|') return inFlow || isKey || text === '' || text.endsWith(' ') ? '"' : '|';
  if (SPACE_AFTER_BREAK.test(text)) return '"';
  const readsAsText = typePlainScalar(text) === text && !TIMESTAMP.test(text) && text !== '=' && text !== '<<';
  const isPlain = readsAsText && !isMultiline(text) && !NEVER_PLAIN.test(text) && !(inFlow && /[,?:[\]{}]/.test(text));
  return isPlain && !style ? '' : "'";
}

function escaped(char: string): string {
  if (ESCAPES.has(char)) return `\\${ESCAPES.get(char)}`;
  return UNPRINTABLE.test(char) ? escapeCharacter(char).replace(/(?<=..)./g, (digit) => digit.toUpperCase()) : char;
}

/** A line break between quotes reads as a space, so each run of them gets one more. */
function writeLines(page: Page, text: string, setting: Setting): void {
  for (const [index, part] of text.split(/([\n\u2028\u2029]+)/).entries()) {
    if (index % 2 === 0) writeWords(page, part, setting, false);
    else {
      page.breakLine(part.startsWith('\n') ? `\n${part}` : part);
      page.startLine(setting.indent);
    }
  }
}

/** Folds at a space once the line is full: at a lone one, or where the next can be escaped at the first of several. */
function writeWords(page: Page, text: string, { indent, isKey }: Setting, canEscape: boolean): void {
  const words = isKey ? [text] : text.split(canEscape ? /(?<=[^ ]) (?=.)/s : /(?<=[^ ]) (?=[^ ])/);
  for (const [index, word] of words.entries()) {
    const folds = index > 0 && page.isFull;
    if (folds) page.startLine(indent);
    page.write((folds ? (word.startsWith(' ') ? '\\' : '') : index > 0 ? ' ' : '') + word);
  }
}

function writeBlock(page: Page, text: string, { indent, step }: Setting): void {
  const keepsEnd = /(?:^|\n)\n$/.test(text);
  page.indicator(`|${/^[ \n]/.test(text) ? step : ''}${keepsEnd ? '+' : text.endsWith('\n') ? '' : '-'}`);
  page.isOpenEnded = keepsEnd;
  for (const line of text.split('\n')) {
    page.breakLine();
    if (line === '') continue;
    page.startLine(indent);
    page.write(line);
  }
}
