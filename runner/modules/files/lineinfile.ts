import { lines, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import type { ShellModule, ShellStep } from '../module.ts';
import { blocked } from '../steps.ts';
import { type Attributes, attributeSteps } from './attributes.ts';
import { textContent } from './content.ts';
import { editLines, type LineEdit } from './lines.ts';
import { readFile } from './read.ts';
import { behindLink } from './state.ts';
import { backupField, type FileState, newBackupSuffix, writeSteps } from './write.ts';

interface Args extends LineEdit, Attributes {
  path: string;
  create: boolean;
  backup: boolean;
  validate?: string;
  unsafe_writes: boolean;
}

const STALE = 75;

function mistakeIn({
  state,
  line,
  regexp,
  search_string,
  backrefs,
  insertafter,
  insertbefore,
}: Args): string | undefined {
  if (regexp !== undefined && search_string !== undefined) return 'Give either regexp or search_string, not both.';
  if (insertafter && insertbefore) return 'Give either insertafter or insertbefore, not both.';
  if (backrefs && regexp === undefined) return 'backrefs needs regexp.';
  if (state === 'present' && line === undefined) return 'state: present needs line.';
  return (line ?? regexp ?? search_string) === undefined
    ? 'state: absent needs line, regexp or search_string.'
    : undefined;
}

/** An edit of what was read must not undo another that came in between. */
function unlessOvertaken(step: ShellStep, { path, digest }: FileState): ShellStep {
  const isAsRead = digest ? sh`[ "$(sha256sum <${path})" = ${`${digest}  -`} ]` : sh`[ ! -e ${path} ]`;
  const guard = sh`${isAsRead} || { echo 'Something else keeps changing the file.' >&2; exit ${STALE}; }`;
  return { ...step, script: lines([guard, step.script]), staleStatus: STALE };
}

export const lineinfile: ShellModule<Args, { file: FileState; backupSuffix: string }> = {
  async probe(args, { shell, position, warn }) {
    const mistake = mistakeIn(args);
    if (mistake) throw new InputError(mistake, { position });
    if (args.regexp === '' || args.search_string === '') warn('An empty regexp or search_string matches every line.');
    return { file: behindLink(await readFile(shell, args.path)), backupSuffix: newBackupSuffix() };
  },

  decide(args, { file, backupSuffix }) {
    const { path, inode, bytes } = file;
    const summary = `edit ${path}`;
    if (inode && !bytes) return { steps: [], failure: `${path} is a ${inode.kind}, not a regular file.` };
    if (!inode && args.state === 'absent') return { steps: [], result: { msg: 'file not present' } };
    if (!inode && !args.create)
      return { steps: [blocked(summary, `${path} does not exist. To make it, set create: true.`)] };

    const { bytes: edited, ...result } = editLines(bytes ?? Buffer.alloc(0), args);
    if (!result.msg) return { steps: attributeSteps(file, args), result: { ...result, backup: '' } };
    const read = { ...file, digest: bytes && textContent(bytes).sha256 };
    const options = { ...args, parents: inode ? undefined : {}, backupSuffix: args.backup ? backupSuffix : undefined };
    return {
      steps: writeSteps(read, textContent(edited), options).map((step) => unlessOvertaken({ ...step, summary }, read)),
      result: { ...result, backup: backupField(file, options).backup_file ?? '' },
    };
  },
};
