import { randomToken } from '../../../connection/protocol.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import type { Shell } from '../../../connection/shell.ts';
import { decode, encode } from '../../../template/python/bytes.ts';
import { runStep } from '../../steps.ts';
import { checkSize, READ_LIMIT_BYTES } from '../read.ts';
import { type Algorithm, INODE_FORMAT, type Inode, parseInode } from '../state.ts';

/* Many files of one folder at the cost of a few forks. A name is '' for the folder itself, or starts with a slash. */

export interface Entry {
  inode: Inode;
  digest?: string | undefined;
  /** The text of a link. */
  target?: string | undefined;
}

interface Detail {
  follow?: boolean | undefined;
  hash?: Algorithm | undefined;
  targets?: boolean | undefined;
  /** Whether owners and groups have their names. stat looks those up anew for every file. */
  isNamed?: boolean;
}

/** No name holds two slashes in a row, so they can end one. */
const STAT_LINE = /\.(.*?)\/\/([^\n]*)\n/gs;
const HASH_LINE = /(\\?)([\da-f]{32,}) {2}\.(.*?)\n(?=\\?[\da-f]{32,} {2}\.\/|$)/gs;
/** Up to this many, looking up the names of every file's owners is quicker than a second request. */
const FEW_FILES = 200;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r' };

/** As `find . -print0` prints them. */
export const packNames = (names: readonly string[]) => encode(names.map((name) => `.${name}\0`).join(''));

export function unpackNames(bytes: Buffer): string[] {
  const names = decode(bytes).split('\0').slice(0, -1);
  return names.map((name) => name.slice(1));
}

/** Describes the names on its standard input, in records that each start with a letter for their kind. */
export function describeNames({ follow, hash, targets, isNamed }: Detail): Script {
  const format = isNamed ? INODE_FORMAT : INODE_FORMAT.replace('%U:%G', ':');
  const isFile = follow ? sh`[ -f "$f" ]` : sh`[ ! -L "$f" ] && [ -f "$f" ]`;
  const each = lines([
    sh`printf S; TZ=UTC0 stat ${follow ? ['-L'] : []} -c ${`%n//${format}`} "$@" 2>/dev/null; printf '\0'`,
    hash && sh`printf H; for f; do ${isFile} && [ -r "$f" ] && printf '%s\0' "$f"; done | xargs -0r ${`${hash}sum`}`,
    hash && sh`printf '\0'`,
    targets && sh`for f; do [ ! -L "$f" ] || { printf 'L%s//' "$f"; readlink "$f"; printf '\0'; }; done`,
  ]);
  return sh`xargs -0r sh -c ${each.text} sh`;
}

export function parseListing(bytes: Buffer): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const add = (name: string, more: Partial<Entry>) => Object.assign(entries.get(name) ?? {}, more);
  for (const record of decode(bytes).split('\0')) {
    if (record.startsWith('S')) {
      for (const [, name = '', fields = ''] of record.matchAll(STAT_LINE)) {
        const inode = parseInode(fields);
        if (inode) entries.set(name, { inode });
      }
    } else if (record.startsWith('H')) {
      for (const [, isEscaped, digest, name = ''] of record.matchAll(HASH_LINE)) {
        add(isEscaped ? name.replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter) : name, { digest });
      }
    } else {
      for (const [, name = '', target] of record.matchAll(/^L\.(.*?)\/\/(.*)\n$/gs)) add(name, { target });
    }
  }
  return entries;
}

async function listOnce(shell: Shell, folder: string, names: readonly string[], detail: Detail) {
  if (names.length === 0) return new Map<string, Entry>();
  const script = sh`[ ! -d ${folder} ] || { cd -- ${folder} && ${describeNames(detail)}; }`;
  return parseListing(await runStep(shell, { summary: `look into ${folder}`, script, stdin: packNames(names) }));
}

/** Names that are not there are left out. */
export async function listNames(shell: Shell, folder: string, names: readonly string[], detail: Detail) {
  const isNamed = names.length <= FEW_FILES;
  const entries = await listOnce(shell, folder, names, { ...detail, isNamed });
  if (isNamed) return entries;
  const idsOf = ({ uid, gid }: Inode) => `${uid}:${gid}`;
  const samples = new Map(Array.from(entries, ([name, { inode }]) => [idsOf(inode), name]));
  const named = await listOnce(shell, folder, [...samples.values()], { follow: detail.follow, isNamed: true });
  const byIds = new Map(Array.from(named.values(), ({ inode }) => [idsOf(inode), inode]));
  for (const { inode } of entries.values()) {
    const { owner = '', group = '' } = byIds.get(idsOf(inode)) ?? {};
    Object.assign(inode, { owner, group });
  }
  return entries;
}

async function readBatch(shell: Shell, folder: string, names: string[]): Promise<Buffer[]> {
  // One cat prints them all, with a file that holds a random word after each. The names come in pairs with it.
  const border = randomToken();
  const each = 'for f; do printf \'%s\\0%s\\0\' "$f" "$0"; done | xargs -0 cat';
  const script = sh`b=$(mktemp) && trap 'rm -f "$b"' EXIT && printf ${border} >"$b" && cd -- ${folder} &&
xargs -0 sh -c ${each} "$b"`;
  const printed = await runStep(shell, { summary: `read the files in ${folder}`, script, stdin: packNames(names) });
  let start = 0;
  return names.map(() => {
    const bytes = printed.subarray(start, printed.indexOf(border, start));
    start += bytes.length + border.length;
    return bytes;
  });
}

/** The content of regular files, in as few requests as their sizes allow. */
export async function* readNames(shell: Shell, folder: string, files: Iterable<[name: string, Entry]>) {
  const batches = [{ size: 0, names: [] as string[] }];
  for (const [name, { inode }] of files) {
    checkSize(folder + name, inode.size);
    const last = batches.at(-1);
    if (last && last.size + inode.size <= READ_LIMIT_BYTES) {
      last.size += inode.size;
      last.names.push(name);
    } else batches.push({ size: inode.size, names: [name] });
  }
  for (const { names } of batches.filter(({ names }) => names.length > 0)) {
    const contents = await readBatch(shell, folder, names);
    for (const [index, name] of names.entries()) yield [name, contents[index] as Buffer] as const;
  }
}
