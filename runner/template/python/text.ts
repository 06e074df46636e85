import type { Value } from '../../source/value.ts';
import { checkLimit } from '../limits.ts';
import { OMIT } from './markers.ts';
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
  const body = text.replace(/[\\\p{C}\p{Z}]/gu, (char) => {
    const hex = (char.codePointAt(0) ?? 0).toString(16);
    if (hex.length <= 2) return ESCAPES[char] ?? `\\x${hex.padStart(2, '0')}`;
    return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
  });
  return mark + body.replaceAll(mark, `\\${mark}`) + mark;
}

export function splitLines(text: string, keepEnds = false): string[] {
  const lines = text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  return keepEnds ? [...lines] : lines.map((line) => line.replace(/[\r\n]+$/, ''));
}
