import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { TaskError } from '../source/errors.ts';
import type { Payload } from './shell.ts';

/** Up to this size a payload travels inside its request. A bigger one is streamed, for two more round trips. */
const INLINE_LIMIT_BYTES = 64 * 1024;

export interface Streamed {
  size: number;
  chunks(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

export async function loadPayload(payload: Payload): Promise<Buffer | Streamed> {
  if (typeof payload === 'string') return loadPayload(Buffer.from(payload));
  if (!Buffer.isBuffer(payload)) return loadFile(payload.file);
  return payload.length <= INLINE_LIMIT_BYTES ? payload : { size: payload.length, chunks: () => [payload] };
}

async function loadFile(file: string): Promise<Buffer | Streamed> {
  try {
    const handle = await open(file);
    try {
      const { size } = await handle.stat();
      return size <= INLINE_LIMIT_BYTES ? await handle.readFile() : { size, chunks: () => readExactly(file, size) };
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw new TaskError(`Cannot read ${file} on the controller: ${(error as Error).message}`, {
      remedy: 'Check that it is a file and that you may read it.',
    });
  }
}

/** The host counts bytes: one too few would leave it waiting, and one too many would be run as a command. */
async function* readExactly(file: string, size: number): AsyncIterable<Buffer> {
  const stream = createReadStream(file, { end: size - 1, highWaterMark: 2 ** 20 });
  yield* stream;
  if (stream.bytesRead < size) throw new Error(`${file} shrank while it was being read`);
}
