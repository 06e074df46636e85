import { lines, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';
import { octal } from './mode.ts';
import { type Algorithm, type Inode, type PathState, survey } from './state.ts';

interface Args {
  path: string;
  follow: boolean;
  get_checksum: boolean;
  checksum_algorithm: Algorithm;
  get_mime: boolean;
}

interface State extends PathState {
  /** Those of r, w and x that the user has. */
  access: string;
  mime: string;
}

const KINDS = {
  isdir: 'directory',
  isreg: 'file',
  islnk: 'link',
  ischr: 'character',
  isblk: 'block',
  isfifo: 'fifo',
  issock: 'socket',
};
/** From the lowest bit up. */
const BITS = ['xoth', 'woth', 'roth', 'xgrp', 'wgrp', 'rgrp', 'xusr', 'wusr', 'rusr'];

function inodeFields({ kind, mode, owner, group, number, device, links, ...plain }: Inode): JsonObject {
  return {
    ...plain,
    ...Object.fromEntries(Object.entries(KINDS).map(([field, named]) => [field, kind === named])),
    ...Object.fromEntries(BITS.map((field, bit) => [field, (mode & (1 << bit)) !== 0])),
    ...{ mode: octal(mode), isuid: (mode & 0o4000) !== 0, isgid: (mode & 0o2000) !== 0 },
    ...{ inode: number, dev: device, nlink: links },
    ...(owner !== 'UNKNOWN' && { pw_name: owner }),
    ...(group !== 'UNKNOWN' && { gr_name: group }),
  };
}

export const stat: ShellModule<Args, State> = {
  async probe({ path, follow, get_checksum, checksum_algorithm, get_mime }, { shell }) {
    const more = lines([
      sh`for a in r w x; do if test -$a "$p"; then printf $a; fi; done; echo`,
      get_mime && sh`file -bi ${follow ? ['-L'] : []} -- "$p" || :`,
    ]);
    const look = { path, follow, hash: get_checksum ? checksum_algorithm : undefined };
    const { states, tail } = await survey(shell, [look], more);
    const [access = '', mime = ''] = tail.toString().split('\n');
    return { ...states[0], access, mime };
  },

  decide({ get_mime }, { path, inode, link, digest, access, mime }) {
    if (!inode) return { steps: [], result: { stat: { exists: false } } };
    const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)/.exec(mime) ?? [];
    const fields = {
      exists: true,
      path,
      ...inodeFields(inode),
      ...{ readable: access.includes('r'), writeable: access.includes('w'), executable: access.includes('x') },
      ...(inode.kind === 'link' && { lnk_target: link?.text, lnk_source: link?.resolved || link?.text }),
      ...(inode.kind === 'file' && digest && { checksum: digest }),
      ...(get_mime && { mimetype, charset }),
    };
    return { steps: [], result: { stat: fields } };
  },
};
