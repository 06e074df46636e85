import { posix } from 'node:path';
import { printfFormat } from '../../../connection/protocol.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import type { Step } from '../../module.ts';
import { type Attributes, attributeSteps, chmod, chown, modeWord, wantedMode } from '../attributes.ts';
import type { Content } from '../content.ts';
import { IF_SELINUX } from '../labels.ts';
import type { FileStep } from '../outcome.ts';
import type { PathState } from '../state.ts';

/* Changes to many files in one request, where each program is run once for all that are alike. */

export interface Change {
  step: Step;
  target: PathState;
  wanted: Attributes;
}

export interface Write extends Change {
  content: Content;
}

/** Keeps every list of paths within the system's limit on arguments. */
const MOST_FILES = 400;

function groups<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const byKey = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!byKey.get(key)?.push(item)) byKey.set(key, [item]);
  }
  return [...byKey.values()];
}

const pathsOf = (changes: Change[]) => sh`${changes.map(({ target }) => target.path)}`;
const ownersOf = ({ target: { inode } }: Change) => inode && `${inode.uid}:${inode.gid}`;

/** The first step of each batch carries its script, on standard input since a shell reads that faster. */
export function inBatches<Item extends Change>(changes: Item[], scriptOf: (batch: Item[]) => Script): FileStep[] {
  return changes.map(({ step: { summary, diff } }, index) => {
    if (index % MOST_FILES > 0) return { summary, diff };
    return { summary, diff, script: sh`eval "$(cat)"`, stdin: scriptOf(changes.slice(index, index + MOST_FILES)).text };
  });
}

/** Each comes after the folder that holds it. */
export function makeAll(folders: Change[]): Script {
  const modeOf = ({ target, wanted }: Change) =>
    wanted.mode === undefined ? undefined : modeWord(wantedMode(target, wanted.mode, true));
  const closed = folders.filter((folder) => modeOf(folder) !== undefined);
  return lines([
    closed.length > 0 && sh`umask 077`,
    sh`mkdir -- ${pathsOf(folders)} || exit`,
    chown(pathsOf(folders), folders[0]?.wanted ?? {}),
    ...groups(closed, modeOf).map((alike) => sh`chmod ${modeOf(alike[0]) ?? ''} -- ${pathsOf(alike)} || exit`),
  ]);
}

export function correctAll(changes: Change[]): Script {
  const keyOf = (change: Change) =>
    [change.target.inode?.kind, change.target.inode?.mode, ownersOf(change), change.wanted.mode].join();
  const steps = groups(changes, keyOf).flatMap((alike) =>
    attributeSteps(alike[0].target, alike[0].wanted, pathsOf(alike)),
  );
  return lines(steps.map(({ script }) => script));
}

/** The files are drafted in private folders named `stage` beside their targets, and renamed once all are whole. */
export function writeAll(writes: Write[], stage: string): Script {
  const folderOf = ({ target }: Write) => posix.dirname(target.path);
  const stageOf = (write: Write) => `${folderOf(write)}/${stage}`;
  const draftOf = (write: Write) => `${stageOf(write)}/${posix.basename(write.target.path)}`;
  const draftsOf = (some: Write[]) => sh`${some.map(draftOf)}`;
  const modeOf = ({ target, wanted }: Write) => wantedMode(target, wanted.mode, false);
  const byFolder = groups(writes, folderOf);
  const stages = byFolder.map(([first]) => stageOf(first));
  const fill = (alike: [Write, ...Write[]]) => {
    const origins = alike.flatMap(({ content }) => content.hostPath ?? []);
    if (origins.length > 0) return [sh`cp -L -- ${origins} ${stageOf(alike[0])} || exit`];
    return alike.map(
      (write) => sh`printf -- ${printfFormat(write.content.bytes as Buffer)} >${draftOf(write)} || exit`,
    );
  };
  const keepOwners = (alike: [Write, ...Write[]]) => {
    const { inode } = alike[0].target;
    const drafts = draftsOf(alike);
    return (
      inode && sh`{ chown ${ownersOf(alike[0]) ?? ''} -- ${drafts} || chgrp ${inode.gid} -- ${drafts}; } 2>/dev/null`
    );
  };
  return lines([
    sh`umask 077; mkdir -- ${stages} || exit`,
    sh`clear_up() { rm -rf -- ${stages}; }; trap clear_up EXIT; trap 'exit 1' HUP INT TERM PIPE`,
    ...byFolder.flatMap(fill),
    ...groups(writes, ownersOf).map(keepOwners),
    chown(draftsOf(writes), writes[0]?.wanted ?? {}),
    ...groups(writes, modeOf).map((alike) => chmod(draftsOf(alike), modeOf(alike[0]))),
    ...byFolder.map((alike) => sh`mv -f -- ${draftsOf(alike)} ${`${folderOf(alike[0])}/`} || exit`),
    sh`${IF_SELINUX} restorecon -- ${pathsOf(writes)} 2>/dev/null || :`,
  ]);
}
