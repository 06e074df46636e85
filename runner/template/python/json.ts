import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { order } from './compare.ts';
import { joinText, repr } from './text.ts';
import { entries, toMapping } from './values.ts';

interface Layout {
  indent?: string | undefined;
  sortKeys?: boolean;
  asciiOnly?: boolean;
  separators?: string[] | undefined;
}

/** Python's `json.dumps`, spaces included, so that a file that Ansible wrote stays unchanged. */
export function writeJson(root: Value, { indent, sortKeys, asciiOnly, separators = [] }: Layout = {}): string {
  const [comma = indent === undefined ? ', ' : ',', colon = ': '] = separators;
  const write = (value: Value, margin: string): string => {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'number' && Number.isFinite(value)) return repr(value);
    if (value === null || typeof value !== 'object') return String(value);
    const inner = indent === undefined ? '' : margin + indent;
    const block = (items: string[]) => (items.length === 0 ? '' : inner + joinText(items, comma + inner) + margin);
    if (Array.isArray(value)) return `[${block(value.map((item) => write(item, inner)))}]`;
    const pairs = entries(toMapping(value));
    if (sortKeys) pairs.sort(([a], [b]) => order(a, b));
    return `{${block(pairs.map(([key, item]) => JSON.stringify(String(key)) + colon + write(item, inner)))}}`;
  };
  const json = write(root, indent === undefined ? '' : '\n');
  return asciiOnly
    ? json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    : json;
}

/** `JSON.parse` alone would round 64-bit integers, turn 1.0 into 1 and move keys that look like numbers. */
export function readJson(json: string): Value {
  try {
    JSON.parse(json);
  } catch {
    fail('The text is not valid JSON.', 'Look at what produced it: it may be empty, or an error message.');
  }
  // Every string and number becomes a string whose first letter tells which it was.
  const marked = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.startsWith('"') ? `"s${token.slice(1)}` : `"${/[.eE]/.test(token) ? 'f' : 'i'}${token}"`,
  );
  return JSON.parse(marked, (_, value) => {
    if (typeof value === 'string')
      return value[0] === 's' ? value.slice(1) : (value[0] === 'f' ? Number : BigInt)(value.slice(1));
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]));
  });
}
