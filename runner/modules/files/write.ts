import { posix } from 'node:path';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { splitWords } from '../../connection/words.ts';
import { TaskError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellStep } from '../module.ts';
import { blocked, giveUp } from '../steps.ts';
import { type Attributes, attributeSteps, chmod, chown, corrections, makeFolders, wantedMode } from './attributes.ts';
import { type Content, contentDiff, SMALL_FILE_BYTES } from './content.ts';
import { IF_SELINUX, type Labels, setLabels } from './labels.ts';
import { behindLink, type Inode, type PathState, readUpTo, survey } from './state.ts';

/*
 * To keep a file's content:
 *   probe:   const state = await probeFile(shell, path, { diff: task.diff });
 *   decide:  const steps = writeSteps(state, textContent(text), { mode: '0600', parents: {} });
 * Return the steps from a ShellModule, or run each with `runStep` from ../steps.ts.
 */

export interface FileState extends PathState {
  /** The start of the present content, if it was read for a diff or an edit. */
  bytes?: Buffer | undefined;
}

interface WriteOptions extends Attributes {
  /** Write through a link, instead of replacing it. */
  follow?: boolean | undefined;
  /** Make missing folders, with these attributes. */
  parents?: Attributes | undefined;
  /** A command line in which `%s` stands for the new file. */
  validate?: string | undefined;
  /** Keep the old file under its own name plus this. */
  backupSuffix?: string | undefined;
  unsafe_writes?: boolean | undefined;
}

/** The new file, while it is beside its target. */
export const DRAFT = sh`"$t"`;

export async function probeFile(
  shell: Shell,
  path: string,
  { diff, inside, labels }: { diff: boolean; inside?: string | undefined; labels?: Labels },
): Promise<FileState> {
  const look = { path, inside, follow: true, hash: 'sha256', labels } as const;
  const more = diff ? sh`[ ! -r "$p" ] || ${readUpTo(SMALL_FILE_BYTES + 1)}` : undefined;
  const { states, tail } = await survey(shell, [look], more);
  return { ...states[0], bytes: diff && states[0].digest ? tail : undefined };
}

/** No steps if the file has the content and the attributes already. */
export function writeSteps(found: FileState, content: Content, options: WriteOptions): ShellStep[] {
  const state = options.follow ? behindLink(found) : found;
  const { path, inode } = state;
  if (state.digest === content.sha256 && !state.link) return attributeSteps(state, options);
  const fill = lines([
    sh`${content.source} >${DRAFT} || exit`,
    // A link that is cut, or a source that is being written, must not put half a file in place.
    sh`[ "$(sha256sum <${DRAFT})" = ${`${content.sha256}  -`} ] ||`,
    giveUp('The content changed or was cut short on its way.'),
  ]);
  const diff = contentDiff(path, inode ? state.bytes : Buffer.alloc(0), content.bytes);
  return [{ ...replaceStep(`write ${path}`, state, fill, options), stdin: content.stdin, diff }];
}

/** `fill` writes DRAFT, which only its writer can read until it is whole. It is then validated and renamed. */
export function replaceStep(summary: string, state: PathState, fill: Script, options: WriteOptions): ShellStep {
  const { path, inode, umask } = state;
  if (inode && inode.kind !== 'file') return blocked(summary, `${path} is a ${inode.kind}, not a regular file.`);
  const folder = posix.dirname(path);
  const script = lines([
    options.parents && makeFolders(folder, umask, options.parents),
    sh`[ -d ${folder} ] || ${giveUp(`The folder ${folder} does not exist. Make it first, with the file module.`)}`,
    sh`t=$(mktemp -- ${`${folder}/.baton.XXXXXX`}) || exit`,
    sh`trap 'rm -f -- "$t"' EXIT; trap 'exit 1' HUP INT TERM PIPE`,
    fill,
    inode && inherit(state, inode, options),
    chown(DRAFT, options),
    chmod(DRAFT, wantedMode(state, options.mode, false)),
    !!options.validate && validation(options.validate),
    inode && !!options.backupSuffix && sh`cp -p -- ${path} ${path + options.backupSuffix} || exit`,
    options.unsafe_writes
      ? sh`mv -f -- ${DRAFT} ${path} 2>/dev/null || { ${overwrite(state, options)}; }`
      : sh`mv -f -- ${DRAFT} ${path} || exit`,
    sh`trap - EXIT`,
    // The draft was labelled after its folder, not after the name that it has now.
    !inode && relabel(path),
    setLabels(sh`${path}`, options),
  ]);
  return { summary, script };
}

/** Gives the draft what the old file had. Only root can keep another user's ownership, and only GNU cp an ACL. */
function inherit(state: PathState, inode: Inode, options: Attributes): Script {
  const { path } = state;
  const { owner, group, mode = inode.mode } = corrections(state, inode, options);
  // An ACL comes with the old mode, which must not open the new content to anyone who is about to lose access.
  const kept = !owner && !group && (inode.mode & ~mode) === 0 ? 'mode,ownership,xattr' : 'ownership';
  return sh`{ cp --attributes-only --preserve=${kept} -- ${path} ${DRAFT} ||
chown ${`${inode.uid}:${inode.gid}`} -- ${DRAFT} || chgrp ${inode.gid} -- ${DRAFT}
${IF_SELINUX} chcon "$(stat -L -c %C -- ${path})" -- ${DRAFT}; } 2>/dev/null`;
}

function overwrite(state: PathState, options: Attributes): Script {
  const fixes = attributeSteps(state, options).map(({ script }) => script);
  return lines([...fixes, sh`cat <${DRAFT} >${state.path}; exit`]);
}

function validation(command: string): Script {
  if (!command.includes('%s')) throw new TaskError('validate must hold %s, which stands for the new file.');
  const words = splitWords(command).map((word) =>
    word
      .split('%s')
      .map((part) => (part ? sh`${part}` : sh``))
      .reduce((left, right) => sh`${left}${DRAFT}${right}`),
  );
  return sh`(exec ${words}) </dev/null >&2 || ${giveUp('The validate command refused the new file, so it was not put in place.')}`;
}

/** Ansible's form, with a random number for its process ID and the time in UTC. */
export function newBackupSuffix(): string {
  const time = new Date().toISOString().slice(0, 19).replace('T', '@');
  return `.${Math.floor(Math.random() * 1e6)}.${time}~`;
}

/** The registered `backup_file`, if a file that is being replaced is kept. */
export function backupField(state: PathState, { follow, backupSuffix }: WriteOptions): JsonObject {
  return state.inode && backupSuffix ? { backup_file: (follow ? behindLink(state) : state).path + backupSuffix } : {};
}

/** A renamed file keeps the SELinux label of its old name. */
export function relabel(path: string) {
  return sh`${IF_SELINUX} restorecon -- ${path} 2>/dev/null || :`;
}
