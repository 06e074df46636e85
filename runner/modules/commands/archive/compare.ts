import { posix } from 'node:path';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { type Attributes, corrections, modeWord, wantedMode } from '../../files/attributes.ts';
import { setLabels } from '../../files/labels.ts';
import { absoluteMode } from '../../files/mode.ts';
import type { Entry } from '../../files/tree/listing.ts';
import type { Selection } from './unpack.ts';

/** An archive as it came out in an empty folder, beside what dest holds under the same names. */
export interface Trial {
  isZip: boolean;
  /** Whether the archive's owners were given to its files. */
  keepsOwners: boolean;
  members: string[];
  unpacked: Map<string, Entry>;
  present: Map<string, Entry>;
  umask: number;
}

/** Folders that only lead to members, and were there before, are not the archive's to change. */
export function namesOwned({ members, unpacked, present }: Trial): string[] {
  const listed = new Set(members.map((member) => posix.resolve('/', member).replace(/^\/$/, '')));
  const isOwned = (name: string, { inode }: Entry) =>
    inode.kind !== 'directory' ||
    (present.get(name)?.inode.kind !== 'link' && listed.has(name)) ||
    (!!name && !present.has(name));
  return [...unpacked].filter(([name, entry]) => isOwned(name, entry)).map(([name]) => name);
}

function differs(name: string, trial: Trial, wanted: Attributes & Selection): boolean {
  const [fresh, old] = [trial.unpacked.get(name) as Entry, trial.present.get(name)];
  if (!old) return true;
  const isFolder = fresh.inode.kind === 'directory';
  if (wanted.extra_opts.includes('--skip-old-files')) return false;
  if (wanted.keep_newer && !isFolder && old.inode.mtime >= fresh.inode.mtime) return false;
  if (old.inode.kind !== fresh.inode.kind || old.digest !== fresh.digest || old.target !== fresh.target) return true;
  const state = { path: name, umask: trial.umask };
  // unzip leaves a folder that exists as it is, and tar leaves dest if it has stripped its name.
  const isLeft = isFolder && (trial.isZip || (!name && trial.members.includes('')));
  const { inode } = isLeft ? old : fresh;
  // What chown and chmod leave of setuid and setgid depends on the host.
  const unsure = wanted.owner || wanted.group || wanted.mode ? 0o6000 : 0;
  const mode = (inode.mode & ~unsure) | (old.inode.mode & unsure);
  const result = {
    mode: wantedMode({ ...state, inode: { ...inode, mode } }, wanted.mode, isFolder),
    owner: wanted.owner || (trial.keepsOwners ? String(inode.uid) : undefined),
    group: wanted.group || (trial.keepsOwners ? String(inode.gid) : undefined),
  };
  return Object.values(corrections(state, old.inode, result)).some((value) => value !== undefined);
}

export function namesThatDiffer(trial: Trial, wanted: Attributes & Selection): string[] {
  return namesOwned(trial).filter((name) => differs(name, trial, wanted));
}

/** Gives the attributes to the names in a file, which are as `packNames` writes them. Links are never followed. */
export function attributeAll(names: Script, { owner, group, mode, ...labels }: Attributes): Script {
  const bits = absoluteMode(mode ?? '');
  const symbols = bits === undefined ? mode : modeWord(bits);
  const exceptLinks = sh`xargs -0 sh -c ${'for f; do [ -L "$f" ] || printf \'%s\\0\' "$f"; done'} sh <${names}`;
  const label = setLabels(sh`"$f"`, labels);
  return lines([
    !!(owner || group) && sh`xargs -0 chown -h -- ${(owner ?? '') + (group ? `:${group}` : '')} <${names} || exit`,
    !!symbols && sh`${exceptLinks} | xargs -0r chmod -- ${symbols} || exit`,
    label && sh`${exceptLinks} | xargs -0r sh -c ${`for f; do ${label.text}; done`} sh || exit`,
  ]);
}
