import { posix } from 'node:path';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { ShellStep } from '../module.ts';
import { hasLabels, type Labels, setLabels, wrongLabels } from './labels.ts';
import { applyMode, type Mode, octal } from './mode.ts';
import type { Inode, PathState } from './state.ts';

export interface Attributes extends Labels {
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

/** Gives what is at a path its owner, group, mode and labels. `target` may list more that are just like it. */
export function attributeSteps(state: PathState, wanted: Attributes, target = sh`${state.path}`): ShellStep[] {
  const { path, inode } = state;
  if (!inode) return [];
  const { owner, group, mode } = corrections(state, inode, wanted);
  const labels = inode.kind === 'link' ? {} : wrongLabels(state.labels ?? '', wanted);
  const changes = [
    ...(owner ? [['owner', inode.owner, owner]] : []),
    ...(group ? [['group', inode.group, group]] : []),
    ...(mode === undefined ? [] : [['mode', octal(inode.mode), octal(mode)]]),
    ...Object.entries(labels).map(([name, value]) => [name, 'other', value]),
  ];
  if (changes.length === 0) return [];
  const column = (index: number) => changes.map((change) => `${change[0]}: ${change[index]}\n`).join('');
  // An immutable file takes no other change.
  const isUnlocked = !!labels.attributes?.startsWith('-');
  const script = lines([
    isUnlocked && setLabels(target, labels),
    // The new owner and group get none of the rights that are about to be taken away.
    (owner ?? group) !== undefined && chmod(target, mode && mode & inode.mode),
    chown(target, { owner, group }, inode.kind === 'link' ? ['-h'] : []),
    chmod(target, mode),
    !isUnlocked && setLabels(target, labels),
  ]);
  const summary = `set ${changes.map(([name, , value]) => `${name} ${value}`).join(', ')} on ${path}`;
  return [{ summary, script, diff: { path, before: column(1), after: column(2) } }];
}

/** Makes a folder and its missing parents. Each one that it makes gets the attributes; the others are left alone. */
export function makeFolders(path: string, umask: number, wanted: Attributes): Script {
  const isPlain = wanted.mode === undefined && !wanted.owner && !wanted.group && !hasLabels(wanted);
  if (isPlain) return sh`mkdir -p -- ${path} || exit`;
  const chain: string[] = [];
  for (let folder = path; folder !== posix.dirname(folder); folder = posix.dirname(folder)) chain.unshift(folder);
  const mode = wanted.mode === undefined ? undefined : wantedMode({ path, umask }, wanted.mode, true);
  return lines([
    sh`for d in ${chain}; do [ ! -d "$d" ] || continue`,
    sh`mkdir -p ${mode === undefined ? [] : ['-m', modeWord(mode)]} -- "$d" || exit`,
    chown(sh`"$d"`, wanted),
    setLabels(sh`"$d"`, { ...wanted, attributes: undefined }),
    sh`done`,
    setLabels(sh`${path}`, { attributes: wanted.attributes }),
  ]);
}
