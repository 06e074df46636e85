import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { expanded, globbed } from '../expand.ts';

/** The options by which a task tells that its work is done already. */
export interface Conditions {
  chdir?: string | undefined;
  creates?: string | undefined;
  removes?: string | undefined;
}

function sayIfFound(pattern: string | undefined, folder: string | undefined, word: string): Script | undefined {
  if (!pattern) return undefined;
  const paths = folder && !/^[/~$]/.test(pattern) ? sh`${expanded(`${folder}/`)}${globbed(pattern)}` : globbed(pattern);
  return sh`for f in ${paths}; do if [ -e "$f" ] || [ -L "$f" ]; then echo ${word}; break; fi; done`;
}

/** Makes no request if there is no condition. */
export async function reasonNotToRun(
  { chdir, creates, removes }: Conditions,
  shell: Shell,
): Promise<string | undefined> {
  if (!creates && !removes) return undefined;
  const script = lines([sayIfFound(creates, chdir, 'created'), sayIfFound(removes, chdir, 'removable')]);
  const { stdout } = await shell.run({ script });
  if (stdout.includes('created')) return `${creates} exists`;
  return removes && !stdout.includes('removable') ? `${removes} does not exist` : undefined;
}
