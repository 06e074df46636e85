import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { decodeEscapes } from '../../source/key-value.ts';
import { isVaultFile } from '../../source/text-file.ts';
import { type FileOptions, renderFile } from '../../template/index.ts';
import type { ActingModule } from '../module.ts';
import { secretContent, textContent } from './content.ts';
import { codecFor } from './encodings.ts';
import { applyStep, type FileStep } from './outcome.ts';
import { type Delivery, delivery, type PutArgs, put } from './put.ts';
import { probeFile } from './write.ts';

interface Args extends PutArgs, Omit<FileOptions, 'dest'> {
  src: string;
  output_encoding: string;
}

export const template: ActingModule<Args, Delivery, FileStep> = {
  async probe(args, task) {
    const { src, dest } = args;
    const file = task.findFile('templates', src);
    // In single quotes, YAML leaves \n as two characters.
    const newline_sequence = args.newline_sequence && decodeEscapes(args.newline_sequence);
    const bytes = (await codecFor(args.output_encoding)).encode(
      await renderFile(file, task.vars, { ...args, newline_sequence }),
    );
    const target = await probeFile(task.shell, dest, { diff: task.diff, inside: posix.basename(src), labels: args });
    return delivery((isVaultFile(file) ? secretContent : textContent)(bytes), target, statSync(file).mode & 0o7777);
  },

  decide: put,
  apply: applyStep,
};
