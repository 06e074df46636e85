import type { JsonObject } from '../../source/value.ts';
import { octal } from './mode.ts';
import type { Inode } from './state.ts';

const nameOf = (name: string) => (name === 'UNKNOWN' ? undefined : name);

/** What `stat` and `find` register of a file. It is spelled out, since find makes one for each of many files. */
export function inodeFields(path: string, inode: Inode): JsonObject {
  const { kind, mode, uid, gid, size, atime, mtime, ctime } = inode;
  const has = (bit: number) => (mode & bit) !== 0;
  return {
    path,
    mode: octal(mode),
    isdir: kind === 'directory',
    ischr: kind === 'character',
    isblk: kind === 'block',
    isreg: kind === 'file',
    isfifo: kind === 'fifo',
    islnk: kind === 'link',
    issock: kind === 'socket',
    uid,
    gid,
    size,
    inode: inode.number,
    dev: inode.device,
    nlink: inode.links,
    atime,
    mtime,
    ctime,
    pw_name: nameOf(inode.owner),
    gr_name: nameOf(inode.group),
    rusr: has(0o400),
    wusr: has(0o200),
    xusr: has(0o100),
    rgrp: has(0o40),
    wgrp: has(0o20),
    xgrp: has(0o10),
    roth: has(0o4),
    woth: has(0o2),
    xoth: has(0o1),
    isuid: has(0o4000),
    isgid: has(0o2000),
  };
}
