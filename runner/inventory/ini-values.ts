import type { Position } from '../source/errors.ts';
import { decodeEscapes } from '../source/key-value.ts';
import { type Raw, type RawDict, trusted } from '../source/value.ts';

/** A quote that is never closed takes the rest with it, and is a token that fits nowhere. */
const TOKEN = /\s*(?:#.*|('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\w.+-]+|[^\s'"])|(\S).*)/g;
const INTEGER = /^[-+]?(?:0+|[1-9](?:_?\d)*|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const FLOAT = /^[-+]?(?:(?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+)$/i;
const WORDS = new Map([
  ['True', true],
  ['False', false],
  ['None', null],
]);
const MAX_DEPTH = 100;

/** Ansible reads an INI value as a Python literal, and as text if it is none: `True` is a boolean and `true` is not. */
export function typeIniValue(text: string, position: Position): Raw {
  const tokens = Array.from(text.matchAll(TOKEN)).flatMap(([, token, unclosed]) => token ?? unclosed ?? []);
  let at = 0;

  const take = (token: string | undefined) => tokens[at] === token && ++at > 0;

  /** Reads the items up to `closer`. In a mapping, keys and values alternate. */
  function items(closer: string | undefined, depth: number): Raw[] | undefined {
    const found: Raw[] = [];
    while (!take(closer)) {
      const item = literal(depth + 1);
      if (item === undefined) return undefined;
      found.push(item);
      const isKey = closer === '}' && found.length % 2 === 1;
      if (isKey ? !take(':') : !take(',') && tokens[at] !== closer) return undefined;
    }
    return found;
  }

  /** Without a comma, parentheses only group. */
  function tuple(closer: string | undefined, depth: number): Raw | undefined {
    const found = items(closer, depth);
    return found?.length === 1 && tokens[at - 2] !== ',' ? found[0] : found;
  }

  function literal(depth: number): Raw | undefined {
    const token = tokens[at++];
    if (token === undefined || depth > MAX_DEPTH) return undefined;
    if (token === '[') return items(']', depth);
    if (token === '(') return tuple(')', depth);
    if (token === '{') return toDict(items('}', depth));
    if (/^['"]./.test(token)) return trusted(decodeEscapes(token.slice(1, -1)), position);
    if (INTEGER.test(token)) return BigInt(token.replace(/[-+_]/g, '')) * (token.startsWith('-') ? -1n : 1n);
    return FLOAT.test(token) ? Number(token) : WORDS.get(token);
  }

  const value = tokens.length > 0 ? tuple(undefined, 0) : undefined;
  return value === undefined ? trusted(text, position) : value;
}

function toDict(items: Raw[] | undefined): RawDict | undefined {
  if (!items || items.length % 2 === 1) return undefined;
  const dict: RawDict = new Map();
  for (let index = 0; index < items.length; index += 2) {
    const [key = null, value = null] = items.slice(index, index + 2);
    if (key !== null && typeof key === 'object') return undefined;
    dict.set(key, value);
  }
  return dict;
}
