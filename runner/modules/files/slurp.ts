import type { ShellModule } from '../module.ts';
import { readFile } from './read.ts';
import type { FileState } from './write.ts';

export const slurp: ShellModule<{ src: string }, FileState> = {
  probe: ({ src }, { shell }) => readFile(shell, src),

  decide(_args, { path, inode, bytes }) {
    if (bytes) return { steps: [], result: { content: bytes.toString('base64'), encoding: 'base64', source: path } };
    return {
      steps: [],
      failure: inode ? `${path} is a ${inode.kind}, not a regular file.` : `file not found: ${path}`,
    };
  },
};
