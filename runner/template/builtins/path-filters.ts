import { readlinkSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { environmentVariable, expandHome, kindOf } from '../controller.ts';
import { fail } from '../errors.ts';
import { glob } from '../glob.ts';
import { tuple } from '../python/values.ts';
import { any, define, list, optional, string, type Table, unary } from './define.ts';
import { strip } from './string-methods.ts';

// Python's rules, which differ from node:path's at a final slash.
const basename = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** `slashed` is the path with every separator as a slash. */
function dirname(path: string, slashed = path): string {
  const folder = slashed.slice(0, slashed.lastIndexOf('/') + 1);
  return path.slice(0, (strip(folder, '/', 'right') || folder).length);
}

function joinPaths(head: string, tail: string): string {
  if (tail.startsWith('/')) return tail;
  return head === '' || head.endsWith('/') ? head + tail : `${head}/${tail}`;
}

function normalise(path: string): string {
  // POSIX lets exactly two leading slashes mean something else than one.
  return (/^\/\/(?!\/)/.test(path) ? '/' : '') + posix.normalize(path).replace(/(?<=.)\/$/, '');
}

const MOST_LINKS = 40;

/** Unlike the system's, this also takes a path whose end does not exist. */
function realPath(path: string, links = 0): string {
  return joinPaths(process.cwd(), path)
    .split('/')
    .reduce((folder, name) => {
      const next = posix.join(folder, name);
      const isLink = links < MOST_LINKS && kindOf(next, false)?.isSymbolicLink();
      return isLink ? realPath(joinPaths(folder, readlinkSync(next)), links + 1) : next;
    }, '/');
}

function commonPath(paths: string[]): string {
  if (new Set(paths.map(posix.isAbsolute)).size !== 1)
    fail('commonpath needs paths that are all absolute or all relative.');
  const [first = [], ...others] = paths.map((path) => path.split('/').filter((name) => name !== '' && name !== '.'));
  const fork = first.findIndex((name, at) => others.some((names) => names[at] !== name));
  const common = fork < 0 ? first : first.slice(0, fork);
  return (paths[0]?.startsWith('/') ? '/' : '') + common.join('/');
}

function splitDrive(path: string): [drive: string, rest: string] {
  const drive = win32.parse(path).root.replace(/[\\/]$/, '');
  return [drive, path.slice(drive.length)];
}

const slashed = (path: string) => path.replaceAll('\\', '/');

export const pathFilters: Table = {
  basename: unary(string, basename),
  dirname: unary(string, dirname),
  path_join: unary(any, (value) => {
    const parts = [value].flat().map(string.read);
    return parts.length > 0 ? parts.reduce(joinPaths) : fail('There is nothing to join into a path.');
  }),
  splitext: unary(string, (path) => {
    const extension = posix.extname(basename(path).replace(/^\.+/, ''));
    return tuple([path.slice(0, path.length - extension.length), extension]);
  }),
  normpath: unary(string, normalise),
  realpath: unary(string, realPath),
  relpath: define(
    { path: string, start: optional(string, '.') },
    ({ path, start }) => posix.relative(start, path) || '.',
  ),
  commonpath: unary(list, (paths) => commonPath(paths.map(string.read))),
  expanduser: unary(string, expandHome),
  expandvars: unary(string, (path) =>
    path.replace(/\$(\w+)|\$\{([^}$]*)\}/g, (whole, bare, braced) => environmentVariable(bare ?? braced) ?? whole),
  ),
  fileglob: unary(string, glob),
  win_basename: unary(string, (path) => basename(slashed(splitDrive(path)[1]))),
  win_dirname: unary(string, (path) => {
    const [drive, rest] = splitDrive(path);
    return drive + dirname(rest, slashed(rest));
  }),
  win_splitdrive: unary(string, (path) => tuple(splitDrive(path))),
};
