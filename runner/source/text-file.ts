import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError } from './errors.ts';

const MAX_MEGABYTES = 16;
const chunk = Buffer.allocUnsafe(64 * 1024);

/** One of the user's own files, without a BOM and with Unix line ends. */
export function readTextFile(path: string): string {
  const bytes = readBytes(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new InputError(`${path} is not UTF-8 text.`, { remedy: 'Save it with the UTF-8 encoding.' });
  }
}

/** Counts as it reads, since a pipe such as `<(…)` has no size to ask for. */
function readBytes(path: string): Buffer {
  const parts: Buffer[] = [];
  let size = 0;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    for (let count = readSync(descriptor, chunk); count > 0; count = readSync(descriptor, chunk)) {
      size += count;
      if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than the limit of ${MAX_MEGABYTES} MB`);
      parts.push(Buffer.from(chunk.subarray(0, count)));
    }
    return Buffer.concat(parts);
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
