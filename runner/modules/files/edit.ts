import { lines, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { InputError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import type { Decision, ShellModule, ShellStep, TaskContext } from '../module.ts';
import { blocked } from '../steps.ts';
import { type Attributes, attributeSteps } from './attributes.ts';
import { textContent } from './content.ts';
import { type Codec, codecFor } from './encodings.ts';
import type { Labels } from './labels.ts';
import { readFile } from './read.ts';
import { behindLink } from './state.ts';
import { backupField, type FileState, newBackupSuffix, writeSteps } from './write.ts';

/*
 * To change a part of a text file:
 *   probe:   const file = await probeEdit(shell, path);
 *   decide:  const steps = editSteps(file, change(file.text), { mode: '0644', parents: {} });
 */

export interface EditedFile extends FileState {
  /** Without its byte order mark. Empty if there is no file. */
  text: string;
  mark: string;
  codec: Codec;
  backupSuffix: string;
}

interface EditOptions extends Attributes {
  backup?: boolean | undefined;
  validate?: string | undefined;
  unsafe_writes?: boolean | undefined;
  /** Make missing folders, with these attributes. */
  parents?: Attributes | undefined;
}

const BOM = '\uFEFF';
const STALE = 75;

/** A link is edited through. */
export async function probeEdit(
  shell: Shell,
  path: string,
  options: Labels & { encoding?: string } = {},
): Promise<EditedFile> {
  const [found, codec] = await Promise.all([readFile(shell, path, options), codecFor(options.encoding)]);
  const file = behindLink(found);
  const whole = file.bytes ? codec.decode(file.bytes) : '';
  const mark = whole.startsWith(BOM) ? BOM : '';
  return { ...file, text: whole.slice(mark.length), mark, codec, backupSuffix: newBackupSuffix() };
}

/** If something else writes the file first, the task starts again, so that neither edit undoes the other. */
export function editSteps(file: EditedFile, text: string, options: EditOptions): ShellStep[] {
  const { path, bytes, mark } = file;
  if (bytes && text === file.text) return attributeSteps(file, options);
  const isAsRead = bytes
    ? sh`[ "$(sha256sum <${path})" = ${`${textContent(bytes).sha256}  -`} ]`
    : sh`[ ! -f ${path} ]`;
  const guard = sh`${isAsRead} || { echo 'Something else keeps changing the file.' >&2; exit ${STALE}; }`;
  const backupSuffix = options.backup ? file.backupSuffix : undefined;
  const parents = bytes ? undefined : options.parents;
  return writeSteps(file, textContent(file.codec.encode(mark + text)), { ...options, backupSuffix, parents }).map(
    (step) => ({
      ...step,
      summary: `edit ${path}`,
      script: lines([guard, step.script]),
      staleStatus: STALE,
    }),
  );
}

export interface EditArgs extends EditOptions {
  path: string;
  state?: 'present' | 'absent';
  create?: boolean;
  encoding?: string;
}

interface Editor<Args> {
  /** What is wrong with the options together, which the schema cannot tell. */
  mistakeIn?(args: Args, task: TaskContext): string | undefined;
  edit(args: Args, file: EditedFile): { text: string; result: JsonObject };
  /** What is registered, if it is more than the edit's own result and `backup_file`. */
  fields?(result: JsonObject, file: EditedFile, args: Args): JsonObject;
}

/** What lineinfile, blockinfile, replace and ini_file share: all but how they change the text. */
export function editingModule<Args extends EditArgs>(editor: Editor<Args>): ShellModule<Args, EditedFile> {
  return {
    async probe(args, task) {
      const mistake = editor.mistakeIn?.(args, task);
      if (mistake) throw new InputError(mistake, { position: task.position });
      return probeEdit(task.shell, args.path, args);
    },

    decide(args, file): Decision {
      const { path, inode, bytes } = file;
      if (inode && !bytes) {
        return { steps: [], result: { rc: 256 }, failure: `${path} is a ${inode.kind}, not a regular file.` };
      }
      if (!inode && args.state === 'absent') return { steps: [], result: { msg: 'file not present' } };
      if (!inode && !args.create) {
        const remedy = args.create === undefined ? '' : ' To make it, set create: true.';
        return { steps: [blocked(`edit ${path}`, `${path} does not exist.${remedy}`)], result: { rc: 257 } };
      }
      const { text, result } = editor.edit(args, file);
      // An edit that reports a change may have made an empty file.
      const isSame = text === file.text && (!!inode || !result.msg);
      const backupSuffix = args.backup && !isSame ? file.backupSuffix : undefined;
      const fields = { ...result, ...backupField(file, { backupSuffix }) };
      return {
        steps: isSame ? attributeSteps(file, args) : editSteps(file, text, { ...args, parents: {} }),
        result: editor.fields?.(fields, file, args) ?? fields,
      };
    },
  };
}
