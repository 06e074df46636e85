import { InputError, type Position } from './errors.ts';
import { markOrigin } from './positions.ts';
import { type RawDict, trusted } from './value.ts';

const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
/** A name may hold templates, which are left to the caller. */
const PAIR = /^((?:[\w.-]|\{\{(?:(?!\}\}).)*\}\})+)=(.*)$/s;
const ESCAPE = /\\(?:([\\'"abfnrtv])|x(\p{AHex}{2})|u(\p{AHex}{4}))/gu;

/** Ansible's `name=value` form. Values are always text; `rest` holds the other words as they were written. */
export function parseKeyValues(text: string, position?: Position): { pairs: RawDict; rest: string[] } {
  const pairs: RawDict = new Map();
  const rest: string[] = [];
  if (position) markOrigin(pairs, position);
  for (const word of splitWords(text, position)) {
    const [, name, value = ''] = PAIR.exec(word) ?? [];
    if (name === undefined) rest.push(word);
    else pairs.set(name, trusted(decodeEscapes(unquote(value)), position));
  }
  return { pairs, rest };
}

/** Splits at white space outside quotes and Jinja markers. */
function splitWords(text: string, position: Position | undefined): string[] {
  const words: string[] = [];
  let quote: string | undefined;
  let start = 0;
  for (let at = 0; at <= text.length; at++) {
    const char = text[at] ?? ' ';
    const closer = char === '{' ? CLOSERS[text.slice(at, at + 2)] : undefined;
    if (closer) {
      const end = text.indexOf(closer, at + 2);
      if (end < 0) throw new InputError('A template is never closed.', { position, remedy: `End it with ${closer}.` });
      at = end + 1;
    } else if (char === '\\' && /['"\\]/.test(text[at + 1] ?? '')) at++;
    else if (quote) quote = char === quote ? undefined : quote;
    else if (char === '"' || char === "'") quote = char;
    else if (/[ \t\r\n]/.test(char)) {
      if (at > start) words.push(text.slice(start, at));
      start = at + 1;
    }
  }
  if (quote) throw new InputError('A quote is never closed.', { position, remedy: `Close it, or write \\${quote}.` });
  return words;
}

export function unquote(value: string): string {
  return /^(["']).*\1$/s.test(value) ? value.slice(1, -1) : value;
}

/** The backslash escapes of a Python string; one that is not known stays as it is. */
export function decodeEscapes(value: string): string {
  return value.replace(ESCAPE, (_, char?: string, byte?: string, unit?: string) =>
    char ? (ESCAPES[char] ?? char) : String.fromCharCode(Number.parseInt(byte ?? unit ?? '', 16)),
  );
}
