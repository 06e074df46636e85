import { InputError } from '../../../source/errors.ts';

const LINE = /^\s*(#)?\s*(deb(?:-src)?\s[^#]*)(?:#(.*))?$/s;

/** A line of a .list file, with its words one space apart. Undefined for anything else. */
export function parseLine(line: string): { source: string; isEnabled: boolean; comment: string } | undefined {
  const [, hash, source, comment = ''] = LINE.exec(line) ?? [];
  if (!source) return undefined;
  return { source: source.trim().replace(/\s+/g, ' '), isEnabled: !hash, comment: comment.trim() };
}

export function parseRepo(repo: string): { source: string; comment: string } {
  const line = parseLine(repo.trim());
  if (line?.isEnabled && !line.comment.includes('\n')) return line;
  throw new InputError('repo is not a source line.', {
    remedy: 'Write "deb URL SUITE COMPONENT", or "ppa:OWNER/NAME".',
  });
}

export function formatLine({ source, comment }: { source: string; comment: string }): string {
  return comment ? `${source} # ${comment}` : source;
}

/** The file that Ansible chooses: named after the URL, without its scheme and credentials. */
export function fileNameFor(text: string): string {
  const place = text
    .replace(/\[[^\]]*\]|\w+:\/\//g, '')
    .split(' ')
    .find((word) => word && !/^deb(?:-src)?$/.test(word));
  return (place?.replace(/^[^@]*@/, '').match(/[a-zA-Z\d]+/g) ?? []).join('_');
}

/** A file's text without the source, or with it enabled. Every other line stays as it is. */
export function editSources(text: string, wanted: { source: string; comment: string }, isWanted: boolean): string {
  const lines = text.split(/(?<=\n)/);
  if (!isWanted) return lines.filter((line) => !holds(line, wanted.source, true)).join('');
  const index = lines.findIndex((line) => holds(line, wanted.source, false));
  if (index >= 0) return lines.with(index, `${formatLine(parseLine(lines[index] as string) ?? wanted)}\n`).join('');
  return `${text}${/[^\n]$/.test(text) ? '\n' : ''}${formatLine(wanted)}\n`;
}

export function holds(line: string, source: string, isEnabled: boolean): boolean {
  const parsed = parseLine(line);
  return parsed?.source === source && parsed.isEnabled === isEnabled;
}
