import type { Value } from '../../source/value.ts';
import { checkLimit } from '../limits.ts';
import { unicode } from '../unicode.ts';
import { Marker, OMIT } from './markers.ts';
import { entries, isMapping, isTuple, wrongType } from './values.ts';

/** Python's `str`. */
export function toText(value: Value): string {
  return typeof value === 'string' ? value : repr(value);
}

export function repr(value: Value): string {
  if (value === null) return 'None';
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return floatText(value);
  if (Array.isArray(value)) {
    const items = joinText(value.map(repr), ', ');
    return isTuple(value) ? `(${items}${value.length === 1 ? ',' : ''})` : `[${items}]`;
  }
  if (value === OMIT) return '<<Omit>>';
  if (value instanceof Marker && value.text) return value.text();
  if (!isMapping(value)) return wrongType('a value to print', value);
  const pairs = entries(value).map(([key, item]) => `${repr(key)}: ${repr(item)}`);
  return `{${joinText(pairs, ', ')}}`;
}

export function joinText(parts: string[], separator = ''): string {
  checkLimit(
    'characters',
    parts.reduce((sum, part) => sum + part.length + separator.length, -separator.length),
  );
  return parts.join(separator);
}

export function repeatText(text: string, count: number): string {
  checkLimit('characters', text.length * count);
  return text.repeat(Math.max(count, 0));
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace('inity', '');
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return padExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function padExponent(text: string): string {
  return text.replace(/e([-+])(\d)$/, 'e$10$2');
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', ' ': ' ' };

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(unicode`[\\\p{C}\p{Z}]`, (char) => ESCAPES[char] ?? escapeCharacter(char));
  return mark + body.replaceAll(mark, `\\${mark}`) + mark;
}

export function escapeCharacter(char: string): string {
  const hex = (char.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}

/** Python's `ascii`. */
export function ascii(value: Value): string {
  return repr(value).replace(/\P{ASCII}/gu, escapeCharacter);
}

/** What Python takes for white space and for the end of a line, as the insides of character classes. */
export const SPACE = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const BREAK = String.raw`\n-\r\x1c-\x1e\x85\u2028\u2029`;
const LINE_END = new RegExp(`(\r\n|[${BREAK}])`);

export function splitLines(text: string, keepEnds = false): string[] {
  const parts = text.split(LINE_END);
  const lines: string[] = [];
  for (let at = 0; at < parts.length - 1; at += 2) lines.push(`${parts[at]}${keepEnds ? parts[at + 1] : ''}`);
  return lines.concat(parts.at(-1) || []);
}
