import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { readUpTo, survey } from './state.ts';
import type { FileState } from './write.ts';

const LIMIT_MIB = 32;
const LIMIT_BYTES = LIMIT_MIB * 2 ** 20;

/** A regular file with all of its bytes; anything else without them. Links are followed. */
export async function readFile(shell: Shell, path: string): Promise<FileState> {
  const { states, tail } = await survey(shell, [{ path, follow: true }], readUpTo(LIMIT_BYTES + 1));
  if (tail.length > LIMIT_BYTES) throw new TaskError(`${path} is larger than the ${LIMIT_MIB} MiB that Baton reads.`);
  return { ...states[0], bytes: states[0].inode?.kind === 'file' ? tail : undefined };
}
