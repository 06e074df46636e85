import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';

export interface Head {
  status: number;
  reason: string;
  /** With their names in lower case. */
  headers: [name: string, value: string][];
}

/** As curl or wget print them: one for each redirect and challenge, and the answer last. */
export function parseHeads(printed: string): Head[] {
  const heads: Head[] = [];
  for (const line of printed.split('\n').map((text) => text.trim())) {
    const [, status, reason = ''] = /^HTTP\/[\d.]+ (\d{3}) ?(.*)$/.exec(line) ?? [];
    const [, name, value = ''] = /^(?!wget:)([^\s:]+):\s*(.*)$/.exec(line) ?? [];
    if (status) heads.push({ status: Number(status), reason, headers: [] });
    else if (name) heads.at(-1)?.headers.push([name.toLowerCase(), value]);
  }
  return heads;
}

export function valuesIn(head: Head | undefined, header: string): string[] {
  return head?.headers.flatMap(([name, value]) => (name === header ? [value] : [])) ?? [];
}

/** Where a response says to go next. */
export function locationOf(head: Head, url: URL): URL | undefined {
  const [location] = valuesIn(head, 'location');
  return location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
}

export const isRedirect = ({ status }: Head) => [301, 302, 303, 307, 308].includes(status);

/** A name that stays inside a folder, whatever the server says. */
function lastPart(path: string): string {
  return posix.basename(path).replace(/^\.\.?$|\0/g, '');
}

/** What a download into a folder is called: as the server suggests, or else after the last URL. */
export function fileName(url: URL, heads: Head[] = []): string {
  const disposition = valuesIn(heads.at(-1), 'content-disposition')[0] ?? '';
  const [, quoted, bare] = /\bfilename=(?:"([^"]*)"|([^;\s]*))/i.exec(disposition) ?? [];
  const last = heads.filter(isRedirect).reduce((from, head) => locationOf(head, from) ?? from, url);
  return lastPart(quoted ?? bare ?? '') || lastPart(decodePercents(last.pathname)) || 'index.html';
}
