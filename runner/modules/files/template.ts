import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { renderFile } from '../../template/index.ts';
import type { ShellModule } from '../module.ts';
import { textContent } from './content.ts';
import { type Delivery, type PutArgs, put } from './put.ts';
import { newBackupSuffix, probeFile } from './write.ts';

export const template: ShellModule<PutArgs & { src: string }, Delivery & { backupSuffix: string }> = {
  async probe({ src, dest }, task) {
    const file = task.findFile('templates', src);
    const content = textContent(await renderFile(file, task.vars));
    const target = await probeFile(task.shell, dest, { diff: task.diff, inside: posix.basename(src) });
    return { content, target, sourceMode: statSync(file).mode & 0o7777, backupSuffix: newBackupSuffix() };
  },

  decide: (args, state) => put(args, state, state.backupSuffix),
};
