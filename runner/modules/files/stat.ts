import { lines, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';
import { inodeFields } from './inode-fields.ts';
import { type Algorithm, type PathState, survey } from './state.ts';

interface Args {
  path: string;
  follow: boolean;
  get_checksum: boolean;
  checksum_algorithm: Algorithm;
  get_mime: boolean;
  get_attributes: boolean;
}

interface State extends PathState {
  /** Those of r, w and x that the user has; the blocks; what file says; what lsattr says. */
  details: string[];
}

/** Ansible's names for the letters of lsattr. */
const FLAGS: Record<string, string> = {
  ...{ A: 'noatime', a: 'append', c: 'compressed', C: 'nocow', d: 'nodump', D: 'dirsync', e: 'extents' },
  ...{ E: 'encrypted', h: 'blocksize', i: 'immutable', I: 'indexed', j: 'journalled', N: 'inline', s: 'zero' },
  ...{ S: 'synchronous', t: 'notail', T: 'blockroot', u: 'undelete', X: 'compressedraw', Z: 'compresseddirty' },
};

function flagFields(printed: string): JsonObject {
  const [, version = null, flags = ''] = /^\s*(\d+)\s+(\S+)/.exec(printed) ?? [];
  const letters = flags.replaceAll('-', '');
  return { version, attr_flags: letters, attributes: [...letters].flatMap((letter) => FLAGS[letter] ?? []) };
}

function blockFields(printed: string): JsonObject {
  const [blocks, block_size, major = '', minor = ''] = printed.split(' ');
  const [high, low] = [Number.parseInt(major, 16), Number.parseInt(minor, 16)];
  // As Linux packs a device's two numbers.
  const device_type = (low & 0xff) + high * 2 ** 8 + (low >> 8) * 2 ** 20;
  return { blocks: Number(blocks), block_size: Number(block_size), device_type };
}

export const stat: ShellModule<Args, State> = {
  async probe({ path, follow, get_checksum, checksum_algorithm, get_mime, get_attributes }, { shell }) {
    const more = lines([
      sh`[ -e "$p" ] || [ -L "$p" ] || exit 0`,
      sh`for a in r w x; do if test -$a "$p"; then printf $a; fi; done; printf '\0'`,
      sh`stat ${follow ? ['-L'] : []} -c '%b %o %t %T' -- "$p"; printf '\0'`,
      get_mime && sh`file -bi -- "$p"`,
      sh`printf '\0'`,
      get_attributes && sh`lsattr -vd -- "$p" || :`,
    ]);
    const look = { path, follow, hash: get_checksum ? checksum_algorithm : undefined };
    const { states, tail } = await survey(shell, [look], more);
    return { ...states[0], details: tail.toString().split('\0') };
  },

  decide({ get_mime, get_attributes }, { path, inode, link, digest, details }) {
    if (!inode) return { steps: [], result: { stat: { exists: false } } };
    const [access = '', blocks = '', mime = '', flags = ''] = details;
    const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)/.exec(mime) ?? [];
    const fields = {
      exists: true,
      ...inodeFields(path, inode),
      ...blockFields(blocks),
      ...{ readable: access.includes('r'), writeable: access.includes('w'), executable: access.includes('x') },
      ...(inode.kind === 'link' && { lnk_target: link?.text, lnk_source: link?.resolved || link?.text }),
      ...(inode.kind === 'file' && digest && { checksum: digest }),
      ...(get_mime && { mimetype, charset }),
      ...(get_attributes && flagFields(flags)),
    };
    return { steps: [], result: { stat: fields } };
  },
};
