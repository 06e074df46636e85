import { InputError } from '../../../source/errors.ts';

const LINE = /^\s*(#)?\s*(deb(?:-src)?\s[^#]*)(?:#(.*))?$/s;

/** A line of a .list file, with its words one space apart. Undefined for anything else. */
function parseLine(line: string): { source: string; isEnabled: boolean; comment: string } | undefined {
  const [, hash, source, comment = ''] = LINE.exec(line) ?? [];
  if (!source) return undefined;
  return { source: source.trim().replace(/\s+/g, ' '), isEnabled: !hash, comment: comment.trim() };
}

/** Without its comment. */
export function parseRepo(repo: string): string {
  const line = parseLine(repo.trim());
  if (line?.isEnabled && !line.comment.includes('\n')) return line.source;
  throw new InputError('repo is not a source line.', {
    remedy: 'Write "deb URL SUITE COMPONENT", or "ppa:OWNER/NAME".',
  });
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
export function editSources(text: string, source: string, isWanted: boolean): string {
  const lines = text.split(/(?<=\n)/);
  if (!isWanted) return lines.filter((line) => !holds(line, source, true)).join('');
  const index = lines.findIndex((line) => holds(line, source, false));
  if (index >= 0) return lines.with(index, (lines[index] as string).replace(/^\s*#\s*/, '')).join('');
  return `${text}${/[^\n]$/.test(text) ? '\n' : ''}${source}\n`;
}

export function holds(line: string, source: string, isEnabled: boolean): boolean {
  const parsed = parseLine(line);
  return parsed?.source === source && parsed.isEnabled === isEnabled;
}
