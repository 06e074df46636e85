import { sh } from '../../connection/script.ts';
import { TaskError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { execute, type ProgramArgs, programModule } from './program.ts';

interface Args extends ProgramArgs {
  cmd: string;
  executable: string;
}

export const shell = programModule<Args>(({ cmd, executable }) => {
  if (!cmd.trim()) throw new TaskError('No command was given.');
  return { name: `a script in ${executable}`, cmd, script: execute([expanded(executable), sh`-c ${cmd}`]) };
});
