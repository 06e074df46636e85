import { basename } from 'node:path';
import { lines, sh } from '../../connection/script.ts';
import type { Payload } from '../../connection/shell.ts';
import { splitWords } from '../../connection/words.ts';
import { localPayload } from '../files/sources.ts';
import { type ProgramArgs, programModule } from './program.ts';

interface Args extends ProgramArgs {
  cmd: string;
  executable?: string;
  decrypt: boolean;
}

const FIRST_WORD = /^\s*((?:"[^"]*"|'[^']*'|\\.|\S)+)(.*)$/s;

/** The words of its #! line. Starting them ourselves works also where nothing in the temporary folder may be run. */
function interpreterOf(bytes: Payload): string[] {
  const line = Buffer.isBuffer(bytes) ? /^#![ \t]*(\S+)[ \t]*(.*)/.exec(bytes.subarray(0, 256).toString()) : null;
  return (
    line
      ?.slice(1)
      .map((word) => word.trim())
      .filter(Boolean) ?? []
  );
}

export const script = programModule<Args>(({ cmd, executable, decrypt }, task) => {
  const [, first = '', rest = ''] = FIRST_WORD.exec(cmd) ?? [];
  const [name = ''] = splitWords(first);
  const stdin = localPayload(task, name, decrypt);
  const interpreter = executable ? splitWords(executable) : interpreterOf(stdin);
  return {
    name,
    payload: stdin,
    script: lines([
      sh`d=$(mktemp -d) || exit; trap 'rm -rf -- "$d"' EXIT; trap 'exit 1' HUP INT TERM`,
      sh`set -- "$d"/${basename(name)}; cat >"$1" && chmod 700 "$1" || exit`,
      // As in Ansible, a shell reads what follows the script's name.
      sh`/bin/sh -c ${`"$@"${rest}`} sh ${interpreter} "$1" </dev/null`,
    ]),
  };
});
