import { joinLines, splitLines } from '../files/text.ts';

/* Files of NAME=VALUE lines. */

function valueIn(line: string, name: string): string | undefined {
  const text = line.trim();
  return text.startsWith(`${name}=`) ? text.slice(name.length + 1).replace(/^(["'])(.*)\1$/, '$2') : undefined;
}

export function assigned(text: string, name: string): string | undefined {
  return splitLines(text).reduce<string | undefined>((found, line) => valueIn(line.text, name) ?? found, undefined);
}

export function withAssignment(text: string, name: string, value: string, quote = ''): string {
  const present = assigned(text, name);
  if (present === value) return text;
  const wanted = { text: `${name}=${quote}${value}${quote}` };
  const lines = splitLines(text).map((line) => (valueIn(line.text, name) === undefined ? line : wanted));
  return joinLines(present === undefined ? [...lines, wanted] : lines, text);
}
