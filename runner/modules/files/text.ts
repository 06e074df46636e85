import { withDeadline } from '../../template/regex.ts';

/* A file's text as lines that can be edited and joined again with no other character changed. */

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

/** For each line, whether the pattern matches it. */
export function matchLines(pattern: RegExp, lines: Line[]): boolean[] {
  const length = lines.reduce((sum, { text }) => sum + text.length, 0);
  return withDeadline(pattern, length, () => lines.map((line) => search(pattern, line) !== null));
}

export function firstMatch(pattern: RegExp, text: string): RegExpExecArray | null {
  return withDeadline(pattern, text.length, () => pattern.exec(text));
}
