import { joinLines, type Line, splitLines } from '../../files/text.ts';

export type Entry = { src: string; name: string; fstype: string; opts: string; dump: string; passno: string };

const escaped = (field: string) =>
  field.replace(/[\\ \t\n&]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);

export const unescaped = (field: string) =>
  field.replace(/\\([0-3][0-7]{2})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));

const format = ({ src, name, fstype, opts, dump, passno }: Entry) =>
  [src, name, fstype, opts, dump, passno].map(escaped).join(' ');

function parse({ text }: Line): Entry | undefined {
  const fields = text
    .replace(/(?:^|\s)#.*/, '')
    .trim()
    .split(/\s+/)
    .map(unescaped);
  const [src = '', name = '', fstype, opts = '', dump = '', passno = ''] = fields;
  return fstype ? { src, name, fstype, opts, dump, passno } : undefined;
}

const withoutSlash = (path: string) => path.replace(/(?<=[^/])\/+$/, '');

/** Swap areas share the mount point `none` or `swap`, and are told apart by their source. */
function isAbout(entry: Entry | undefined, name: string, src: string | undefined): entry is Entry {
  if (!entry || withoutSlash(entry.name) !== withoutSlash(name)) return false;
  return name.startsWith('/') || src === undefined || entry.src === src;
}

export function withEntry(text: string, wanted: Entry): string {
  const lines = splitLines(text);
  const own = new Set(lines.filter((line) => isAbout(parse(line), wanted.name, wanted.src)));
  if (own.size === 0) return joinLines([...lines, { text: format(wanted) }]);
  const isRight = (entry?: Entry) => entry && format({ ...entry, name: wanted.name }) === format(wanted);
  return joinLines(
    lines.map((line) => (own.has(line) && !isRight(parse(line)) ? { text: format(wanted) } : line)),
    text,
  );
}

export function withoutEntry(text: string, name: string, src: string | undefined): string {
  return joinLines(splitLines(text).filter((line) => !isAbout(parse(line), name, src)));
}
