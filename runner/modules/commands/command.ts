import { sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { TaskError } from '../../source/errors.ts';
import { fromJson } from '../../source/value.ts';
import { toText } from '../../template/index.ts';
import { expanded } from '../expand.ts';
import { execute, type ProgramArgs, programModule } from './program.ts';

interface Args extends ProgramArgs {
  cmd?: string;
  argv?: (string | number | boolean)[];
  executable?: string;
  expand_argument_vars: boolean;
}

export const command = programModule<Args>(({ cmd, argv, executable, expand_argument_vars }, { warn }) => {
  if (executable) warn('command runs no shell, so executable has no effect. Use the shell module.');
  if (cmd && argv) throw new TaskError('Give the command either as text or as argv, not both.');
  const words = argv?.map((word) => toText(fromJson(word))) ?? splitWords(cmd ?? '');
  if (!words[0]) throw new TaskError('No command was given.');
  return {
    name: words[0],
    cmd: words,
    script: execute(words.map(expand_argument_vars ? expanded : (word) => sh`${word}`)),
  };
});
