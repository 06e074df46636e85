import { SPACE } from '../python/text.ts';
import type { Reader } from './reader.ts';

export const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

// Python's classes cover all of Unicode unless the `a` flag is on. JavaScript's stop at ASCII.
const UNICODE: Record<string, string> = { w: String.raw`\p{L}\p{N}_`, d: String.raw`\p{Nd}`, s: SPACE };
const ASCII: Record<string, string> = { w: String.raw`\w`, d: String.raw`\d`, s: String.raw`\t-\r\x20` };
const LAST_CASED = 0x1e943;

export interface Mode {
  ascii: boolean;
  /** Case is to be ignored here but not in the whole pattern, so both cases must be spelled out. */
  bothCases: boolean;
}

/** What `\w`, `\d` or `\s` holds, as the inside of a class. */
export function shorthand(letter: string, { ascii }: Mode): string {
  return (ascii ? ASCII : UNICODE)[letter.toLowerCase()] ?? '';
}

const spell = (char: string) => (/\w/.test(char) ? char : `\\u{${char.codePointAt(0)?.toString(16)}}`);

function otherCases(from: string, to: string, mode: Mode): string {
  let others = '';
  const last = mode.bothCases ? Math.min(to.codePointAt(0) ?? 0, mode.ascii ? 0x7f : LAST_CASED) : -1;
  for (let code = from.codePointAt(0) ?? 0; code <= last; code++) {
    const char = String.fromCodePoint(code);
    const other = char === char.toLowerCase() ? char.toUpperCase() : char.toLowerCase();
    if (other !== char && other.length === char.length) others += spell(other);
  }
  return others;
}

export function literal(char: string, mode: Mode): string {
  const others = otherCases(char, char, mode);
  return others ? `[${spell(char)}${others}]` : spell(char);
}

/** The one character that an escape stands for. The backslash has been read. */
export function readEscaped(reader: Reader): string {
  const hex = reader.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y)?.[0];
  if (hex) return String.fromCodePoint(Number.parseInt(hex.slice(1), 16));
  const octal = reader.take(/[0-7]{1,3}/y)?.[0];
  if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
  const char = reader.next() ?? reader.refuse('it ends in a backslash');
  return CONTROLS[char] ?? (/[a-zA-Z\d]/.test(char) ? reader.refuse(`there is no escape \\${char}`) : char);
}

/** A class such as `[^a-z\d]`. The bracket has been read. */
export function readClass(reader: Reader, mode: Mode): string {
  const isNegated = reader.skip('^');
  const one = () => {
    const letter = reader.take(/\\([wds])/iy)?.[1];
    if (letter) return { letter };
    return reader.skip('\\') ? readEscaped(reader) : (reader.next() ?? reader.refuse('a [ is never closed'));
  };
  let inside = '';
  // JavaScript cannot put the opposite of a Unicode class inside another.
  const opposites: string[] = [];
  do {
    const from = one();
    const to = reader.take(/-(?!\])/y) ? one() : undefined;
    if (typeof from === 'string' && typeof to !== 'object') {
      if (to && (to.codePointAt(0) ?? 0) < (from.codePointAt(0) ?? 0)) reader.refuse('a range runs backwards');
      inside += spell(from) + (to ? `-${spell(to)}` : '') + otherCases(from, to ?? from, mode);
    } else if (typeof from === 'string' || to) reader.refuse('a range needs a character at each end');
    else if (/[wds]/.test(from.letter)) inside += shorthand(from.letter, mode);
    else opposites.push(`[^${shorthand(from.letter, mode)}]`);
  } while (!reader.skip(']'));
  if (opposites.length === 0) return `[${isNegated ? '^' : ''}${inside}]`;
  const isMember = `[${inside}]|${opposites.join('|')}`;
  return `(?:(?${isNegated ? '!' : '='}${isMember})[^])`;
}
