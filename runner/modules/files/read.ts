import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import type { Labels } from './labels.ts';
import { readUpTo, survey } from './state.ts';
import type { FileState } from './write.ts';

const LIMIT_MIB = 32;
export const READ_LIMIT_BYTES = LIMIT_MIB * 2 ** 20;

export function checkSize(path: string, size: number): void {
  if (size > READ_LIMIT_BYTES) throw new TaskError(`${path} is larger than the ${LIMIT_MIB} MiB that Baton reads.`);
}

/** A regular file with all of its bytes; anything else without them. Links are followed. */
export async function readFile(shell: Shell, path: string, labels?: Labels): Promise<FileState> {
  const { states, tail } = await survey(shell, [{ path, follow: true, labels }], readUpTo(READ_LIMIT_BYTES + 1));
  checkSize(path, tail.length);
  return { ...states[0], bytes: states[0].inode?.kind === 'file' ? tail : undefined };
}
