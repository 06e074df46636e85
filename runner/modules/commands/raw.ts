import { sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { type ProgramArgs, programModule } from './program.ts';

interface Args extends ProgramArgs {
  cmd: string;
  executable?: string;
}

export const raw = programModule<Args>(({ cmd, executable }, task) => {
  // Without become, it is the login shell that sshd hands a command to.
  const { login, become } = task.access();
  const usual = become || login.transport === 'local' ? sh`/bin/sh` : sh`"\${SHELL:-/bin/sh}"`;
  return { name: 'a raw command', script: sh`exec ${executable ? splitWords(executable) : usual} -c ${cmd}` };
});
