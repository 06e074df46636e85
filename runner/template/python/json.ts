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
  refuseNaN?: boolean;
}

/** Python's `json.dumps`, spaces included, so that a file that Ansible wrote stays unchanged. */
export function writeJson(root: Value, layout: Layout = {}): string {
  const { indent, sortKeys, asciiOnly, separators = [], refuseNaN } = layout;
  const [comma = indent === undefined ? ', ' : ',', colon = ': '] = separators;
  const write = (value: Value, margin: string): string => {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'number' && Number.isFinite(value)) return repr(value);
    if (typeof value === 'number' && refuseNaN) fail('JSON has no infinity or NaN.');
    if (value === null || typeof value !== 'object') return String(value);
    const inner = indent === undefined ? '' : margin + indent;
    const block = (items: string[]) => (items.length === 0 ? '' : inner + joinText(items, comma + inner) + margin);
    if (Array.isArray(value)) return `[${block(value.map((item) => write(item, inner)))}]`;
    const pairs = entries(toMapping(value)).map(
      ([key, item]) => [typeof key === 'string' ? key : write(key, ''), item] as const,
    );
    if (sortKeys) pairs.sort(([a], [b]) => order(a, b));
    return `{${block(pairs.map(([key, item]) => JSON.stringify(key) + colon + write(item, inner)))}}`;
  };
  const json = write(root, indent === undefined ? '' : '\n');
  return asciiOnly
    ? json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    : json;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:"{}[\]]+/g;
const WORDS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** `JSON.parse` checks the text, but would round 64-bit integers, turn 1.0 into 1 and move keys that look like numbers. */
export function readJson(json: string): Value {
  try {
    JSON.parse(json.replace(/(?<![\w.\\])(?:NaN|Infinity)\b/g, '0 '));
  } catch {
    fail('The text is not valid JSON.', 'Look at what produced it: it may be empty, or an error message.');
  }
  const tokens = json.match(TOKEN) ?? [];
  let at = 0;
  const read = (): Value => {
    const token = tokens[at++] ?? '';
    if (token[0] === '"') return token.includes('\\') ? JSON.parse(token) : token.slice(1, -1);
    if (token !== '[' && token !== '{') {
      if (WORDS.has(token)) return WORDS.get(token) ?? null;
      return /^-?\d+$/.test(token) ? BigInt(token) : Number(token);
    }
    const items: Value[] = [];
    const dict = token === '{' ? new Map<string, Value>() : undefined;
    while (tokens[at] !== (dict ? '}' : ']')) dict ? dict.set(String(read()), read()) : items.push(read());
    at++;
    return dict ?? items;
  };
  return read();
}
