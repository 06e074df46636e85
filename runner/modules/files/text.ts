import { isUtf8 } from 'node:buffer';

/* A file's bytes as text that can be edited and written back with no other byte changed. */

/** Well-formed UTF-8 characters of several bytes, as Latin-1 reads them; or else, in the group, one stray byte. */
const BEYOND_ASCII =
  /(?:[\xc2-\xdf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|([\x80-\xff])/g;
const STRAY = /([\udc80-\udcff])/u;
const STRAY_BASE = 0xdc00;

/** A byte that is not UTF-8 becomes a lone surrogate, as in Python, which `encode` turns back. */
export function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(BEYOND_ASCII, (character, stray?: string) =>
      stray ? String.fromCharCode(STRAY_BASE + stray.charCodeAt(0)) : Buffer.from(character, 'latin1').toString(),
    );
}

export function encode(text: string): Buffer {
  const parts = text.split(STRAY);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')));
}

export interface Line {
  text: string;
  /** Empty for a last line that has none. Left out, it is the one that the file uses. */
  end?: string | undefined;
}

export function splitLines(text: string): Line[] {
  const parts = text.split('\n');
  const last = parts.pop();
  const lines = parts.map((part) =>
    part.endsWith('\r') ? { text: part.slice(0, -1), end: '\r\n' } : { text: part, end: '\n' },
  );
  return last ? [...lines, { text: last, end: '' }] : lines;
}

/** A line that had no end gets one if it is no longer the last. `original` is for when no old line is left. */
export function joinLines(lines: readonly Line[], original = ''): string {
  const newline = lines.find(({ end }) => end)?.end ?? /\r?\n/.exec(original)?.[0] ?? '\n';
  const last = lines.length - 1;
  return lines.map(({ text, end }, index) => text + (end === '' && index === last ? '' : end || newline)).join('');
}

/** Lines that are to go into a file, whatever ends they were given with. */
export function newLines(text: string): Line[] {
  return splitLines(text).map(({ text }) => ({ text }));
}

/** As in Ansible, a pattern sees the newline at the end of a line. It does not see a carriage return before it. */
export function search(pattern: RegExp, { text, end }: Line): RegExpExecArray | null {
  return pattern.exec(end ? `${text}\n` : text);
}
