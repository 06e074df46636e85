import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { runStep } from '../steps.ts';
import { type Labels, readLabels } from './labels.ts';

const KINDS = { 1: 'fifo', 2: 'character', 4: 'directory', 6: 'block', 8: 'file', 10: 'link', 12: 'socket' } as const;

export interface Inode {
  kind: (typeof KINDS)[keyof typeof KINDS];
  mode: number;
  uid: number;
  gid: number;
  owner: string;
  group: string;
  size: number;
  number: number;
  device: number;
  links: number;
  atime: number;
  mtime: number;
  ctime: number;
}

export interface PathState {
  /** As the host expanded it. */
  path: string;
  /** Undefined if nothing is there, or if a link that was followed points to nothing. */
  inode?: Inode | undefined;
  /** If the path is a link: its text, and where it leads in the end. */
  link?: { text: string; resolved: string } | undefined;
  /** The checksum of a readable file, if one was asked for. */
  digest?: string | undefined;
  /** As `readLabels` prints them. */
  labels?: string | undefined;
  umask: number;
}

export interface Look {
  /** Text is expanded as a user's path is; a Script is one word that is ready. */
  path: string | Script;
  /** If the path is a folder or ends in a slash, look at this name inside it. */
  inside?: string | undefined;
  follow: boolean;
  hash?: Algorithm | undefined;
  /** Those that are wanted, which are the only ones read. */
  labels?: Labels | undefined;
}

export const ALGORITHMS = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

/** For `stat -c`. Names may hold spaces, but no colon. */
export const INODE_FORMAT = '%f:%u:%g:%U:%G:%s:%i:%d:%h:%X:%Y:%Z:%x%y%z';
const FIELDS_OF_A_LOOK = 7;

export function parseInode(line: string): Inode | undefined {
  if (!/^[\da-f]+:\d+:/.test(line)) return undefined;
  const fields = line.split(':');
  const bits = Number.parseInt(line, 16);
  const at = (index: number) => Number(fields[index]);
  // Only the times that are spelled out at the end have fractions of a second in every stat.
  const fractions = line.match(/\.\d{9}(?= [-+]\d{4})/g) ?? [];
  const time = (index: number) => at(9 + index) + Number(fractions[index] ?? 0);
  return {
    kind: KINDS[(bits >> 12) as keyof typeof KINDS],
    mode: bits & 0o7777,
    uid: at(1),
    gid: at(2),
    owner: fields[3] ?? '',
    group: fields[4] ?? '',
    size: at(5),
    number: at(6),
    device: at(7),
    links: at(8),
    atime: time(0),
    mtime: time(1),
    ctime: time(2),
  };
}

/** BusyBox would resolve a link that leads to nothing from the working folder, so those are walked here. */
const RESOLVE = sh`{ r=$p n=0; while [ ! -e "$r" ] && [ -L "$r" ] && [ $((n += 1)) -le 40 ]; do l=$(readlink -- "$r")
case $l in /*) r=$l;; *) r=$(dirname -- "$r")/$l;; esac; done; readlink -f -- "$r"; }`;

/** One fork for `stat`, and one for a hash. */
function lookScript({ path, inside, follow, hash, labels }: Look): Script {
  return lines([
    sh`p=${typeof path === 'string' ? expanded(path) : path}`,
    inside !== undefined && sh`case $p in */) p="$p"${inside};; *) [ ! -d "$p" ] || p=$p/${inside};; esac`,
    // With a slash at its end, the name of a link stands for the folder behind it.
    sh`while :; do case $p in ?*/) p=\${p%/};; *) break;; esac; done`,
    sh`printf '%s\0' "$p"; umask; printf '\0'`,
    sh`[ ! -L "$p" ] || readlink -- "$p"; printf '\0'; [ ! -L "$p" ] || ${RESOLVE}; printf '\0'`,
    sh`LC_ALL=C stat ${follow ? ['-L'] : []} -c ${INODE_FORMAT} -- "$p" 2>&1; printf '\0'`,
    hash && sh`[ ! -f "$p" ] || [ ! -r "$p" ] || ${`${hash}sum`} <"$p" || exit`,
    sh`printf '\0'`,
    labels && readLabels(labels),
    sh`printf '\0'`,
  ]);
}

function parseLook([path = '', ...rest]: string[]): PathState {
  const [umask = '', text, resolved = '', status = '', digest, labels] = rest.map((field) => field.replace(/\n$/, ''));
  const inode = parseInode(status);
  // A path that may not be looked at is not known to be absent.
  if (!inode && !/(?:No such file or directory|Not a directory|symbolic links|link loop)$/.test(status)) {
    const remedy = status.endsWith('Permission denied') ? 'Run the task with become: true.' : undefined;
    throw new TaskError(`Could not look at ${path}: ${status.split(': ').at(-1)}.`, { remedy });
  }
  const link = text ? { text, resolved } : undefined;
  return { path, inode, link, digest: digest?.split(' ')[0] || undefined, labels, umask: Number.parseInt(umask, 8) };
}

/** Looks at paths in one request. `more` then runs with the last of them in `$p`, and its output is the `tail`. */
export async function survey<const Looks extends readonly Look[]>(shell: Shell, looks: Looks, more?: Script) {
  const summary = `read ${typeof looks[0]?.path === 'string' ? looks[0].path : 'the files'}`;
  let tail = await runStep(shell, { summary, script: lines([...looks.map(lookScript), more]) });
  const nextField = () => {
    const field = tail.subarray(0, tail.indexOf(0));
    tail = tail.subarray(field.length + 1);
    return field.toString();
  };
  const states = looks.map(() => parseLook(Array.from({ length: FIELDS_OF_A_LOOK }, nextField)));
  return { states: states as { [Index in keyof Looks]: PathState }, tail };
}

/** For `survey`: prints the file's first bytes. */
export function readUpTo(bytes: number): Script {
  return sh`[ ! -f "$p" ] || head -c ${bytes} <"$p"`;
}

/** The state of what a link leads to, as if that had been looked at. */
export function behindLink<State extends PathState>(state: State): State {
  return state.link?.resolved ? { ...state, path: state.link.resolved, link: undefined } : state;
}
