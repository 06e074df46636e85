import { TaskError } from '../source/errors.ts';
import { sh } from './script.ts';
import type { Shell } from './shell.ts';

const CHUNK_MEBIBYTES = 16;

interface Reading {
  /** As far as is known. Up to here, one request is under way while the chunk before it is used. */
  size?: number | undefined;
  timeoutSeconds?: number;
}

/** A file of any size on the host. Only a short chunk tells where it ends. */
export async function* chunksOf(shell: Shell, path: string, { size = 0, ...deadline }: Reading): AsyncIterable<Buffer> {
  const whole = CHUNK_MEBIBYTES * 2 ** 20;
  const request = (index: number) => {
    const rest = sh`dd if=${path} bs=${2 ** 20} skip=${index * CHUNK_MEBIBYTES} count=${CHUNK_MEBIBYTES}`;
    // Files of the kernel's come in short reads, which dd would count as whole blocks.
    const reply = shell.run({ script: index === 0 ? sh`head -c ${whole} <${path}` : rest, ...deadline });
    // It is not awaited if an earlier one fails.
    reply.catch(() => {});
    return reply;
  };
  for (let [index, current] = [1, request(0)]; ; index++) {
    const next = index * whole <= size ? request(index) : undefined;
    const { status, stdout, stderr } = await current;
    if (status !== 0) throw new TaskError(`Could not read ${path}: ${stderr.toString().trim()}`);
    yield stdout;
    if (stdout.length < whole) return;
    current = next ?? request(index);
  }
}
