import { sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { TaskError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { type ProgramArgs, programModule } from './program.ts';

interface Args extends ProgramArgs {
  cmd?: string;
  argv?: (string | number)[];
  expand_argument_vars: boolean;
}

export const command = programModule<Args>(({ cmd, argv, expand_argument_vars }) => {
  if (cmd && argv) throw new TaskError('Give the command either as text or as argv, not both.');
  const words = argv?.map(String) ?? splitWords(cmd ?? '');
  if (!words[0]) throw new TaskError('No command was given.');
  return { name: words[0], cmd: words, words: words.map(expand_argument_vars ? expanded : (word) => sh`${word}`) };
});
