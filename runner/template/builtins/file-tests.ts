import type { Stats } from 'node:fs';
import { kindOf } from '../controller.ts';
import { fail } from '../errors.ts';
import { aliased, define, string, type Table, unary } from './define.ts';

const isSame = (one: Stats, other: Stats) => one.dev === other.dev && one.ino === other.ino;
const existing = (path: string) =>
  kindOf(path) ?? fail(`There is no ${path} on this machine.`, "Test it with 'exists' first.");

function isMountPoint(path: string): boolean {
  const [own, parent] = [kindOf(path, false), kindOf(`${path}/..`)];
  return Boolean(own && parent && !own.isSymbolicLink() && (own.dev !== parent.dev || isSame(own, parent)));
}

const check = (names: string, judge: (path: string) => unknown) =>
  aliased(
    names,
    unary(string, (path) => Boolean(judge(path))),
  );

export const fileTests: Table = {
  ...check('directory is_dir', (path) => kindOf(path)?.isDirectory()),
  ...check('file is_file', (path) => kindOf(path)?.isFile()),
  ...check('link is_link', (path) => kindOf(path, false)?.isSymbolicLink()),
  ...check('exists', kindOf),
  ...check('link_exists', (path) => kindOf(path, false)),
  ...check('abs is_abs', (path) => path.startsWith('/')),
  ...check('mount is_mount', isMountPoint),
  ...aliased(
    'same_file is_same_file',
    define({ path: string, other: string }, ({ path, other }) => isSame(existing(path), existing(other))),
  ),
};
