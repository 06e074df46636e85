import { posix } from 'node:path';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellStep } from '../module.ts';
import { applyMode, type Mode, octal } from './mode.ts';
import type { Inode, PathState } from './state.ts';

export interface Attributes {
  mode?: Mode | undefined;
  /** A name or a number. */
  owner?: string | undefined;
  group?: string | undefined;
}

/** What has to be set, and nothing that is right already. */
interface Corrections extends Attributes {
  mode?: number | undefined;
}

function unlessEqual(wanted: string | undefined, name: string, id: number): string | undefined {
  return !wanted || wanted === name || wanted === String(id) ? undefined : wanted;
}

/** The bits for a file or folder that is to have `mode`: from those of the old one, or else from the umask. */
export function wantedMode({ inode, umask }: PathState, mode: Mode | undefined, isFolder: boolean): number {
  const present = inode?.mode ?? (isFolder ? 0o777 : 0o666) & ~umask;
  return mode === undefined || mode === '' ? present : applyMode(mode, present, isFolder, umask);
}

export function corrections(state: PathState, inode: Inode, wanted: Attributes): Corrections {
  const owner = unlessEqual(wanted.owner, inode.owner, inode.uid);
  const group = unlessEqual(wanted.group, inode.group, inode.gid);
  if (inode.kind === 'link') return { owner, group };
  const mode = wantedMode({ ...state, inode }, wanted.mode, inode.kind === 'directory');
  // chown clears the setuid and setgid bits.
  const isCleared = (owner ?? group) && wanted.mode !== undefined && mode & 0o6000;
  return { owner, group, mode: mode !== inode.mode || isCleared ? mode : undefined };
}

/** GNU chmod keeps a folder's setgid bit unless it is given five digits. */
export function modeWord(bits: number): string {
  return `0${octal(bits)}`;
}

export function chown(target: Script, { owner, group }: Attributes, flags: string[] = []): Script | undefined {
  if (!owner && !group) return undefined;
  return sh`chown ${flags} -- ${(owner ?? '') + (group ? `:${group}` : '')} ${target} || exit`;
}

export function chmod(target: Script, bits: number | undefined): Script | undefined {
  return bits === undefined ? undefined : sh`chmod ${modeWord(bits)} -- ${target} || exit`;
}

/** Gives what is at a path its owner, group and mode. */
export function attributeSteps(state: PathState, wanted: Attributes): ShellStep[] {
  const { path, inode } = state;
  if (!inode) return [];
  const { owner, group, mode } = corrections(state, inode, wanted);
  const changes = [
    ...(owner ? [['owner', inode.owner, owner]] : []),
    ...(group ? [['group', inode.group, group]] : []),
    ...(mode === undefined ? [] : [['mode', octal(inode.mode), octal(mode)]]),
  ];
  if (changes.length === 0) return [];
  const column = (index: number) => changes.map((change) => `${change[0]}: ${change[index]}\n`).join('');
  const target = sh`${path}`;
  const script = lines([
    // The new owner and group get none of the rights that are about to be taken away.
    (owner ?? group) !== undefined && chmod(target, mode && mode & inode.mode),
    chown(target, { owner, group }, inode.kind === 'link' ? ['-h'] : []),
    chmod(target, mode),
  ]);
  const summary = `set ${changes.map(([name, , value]) => `${name} ${value}`).join(', ')} on ${path}`;
  return [{ summary, script, diff: { path, before: column(1), after: column(2) } }];
}

/** Makes a folder and its missing parents. Each one that it makes gets the attributes; the others are left alone. */
export function makeFolders(path: string, umask: number, wanted: Attributes): Script {
  if (wanted.mode === undefined && !wanted.owner && !wanted.group) return sh`mkdir -p -- ${path} || exit`;
  const chain: string[] = [];
  for (let folder = path; folder !== posix.dirname(folder); folder = posix.dirname(folder)) chain.unshift(folder);
  const mode = wanted.mode === undefined ? undefined : wantedMode({ path, umask }, wanted.mode, true);
  return lines([
    sh`for d in ${chain}; do [ ! -d "$d" ] || continue`,
    sh`mkdir -p ${mode === undefined ? [] : ['-m', modeWord(mode)]} -- "$d" || exit`,
    chown(sh`"$d"`, wanted),
    sh`done`,
  ]);
}

/** The fields that file modules register, as they are once the steps are done. What is not known by then is left out. */
export function attributeFields(state: PathState, wanted: Attributes, isFolder = false): JsonObject {
  const { inode } = state;
  const { owner, group } = inode ? corrections(state, inode, wanted) : wanted;
  return {
    mode: octal(wantedMode(state, wanted.mode, isFolder)),
    ...(owner ? { owner } : inode && { owner: inode.owner, uid: inode.uid }),
    ...(group ? { group } : inode && { group: inode.group, gid: inode.gid }),
  };
}
