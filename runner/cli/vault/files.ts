import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../source/errors.ts';
import { readBytes, reasonOf } from '../../source/text-file.ts';
import { sourceWarnings } from '../../source/warnings.ts';
import { printData } from '../begin.ts';

/** As a file's name, standard input or output. */
export const STREAM = '-';
/** A vault is four times as large as its content, and must fit in one string. */
export const MAX_MEGABYTES = { plain: 64, vault: 270 };

export async function readInput(file: string, kind: keyof typeof MAX_MEGABYTES): Promise<Buffer> {
  if (file !== STREAM) return readBytes(file, MAX_MEGABYTES[kind]);
  if (process.stdin.isTTY) process.stderr.write('Reading from the terminal. End with Ctrl-D.\n');
  let size = 0;
  return buffer(
    process.stdin.map((chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_MEGABYTES[kind] * 2 ** 20) return chunk;
      throw new InputError(`Standard input is larger than the limit of ${MAX_MEGABYTES[kind]} MB.`);
    }),
  );
}

/** Whole or not at all, and through a link. Only its owner can read plain text; a vault keeps the file's mode. */
export async function writeOutput(file: string, content: Buffer | string, kind: keyof typeof MAX_MEGABYTES) {
  if (file === STREAM || file === '/dev/stdout') return printData(content);
  try {
    const old = fs.statSync(file, { throwIfNoEntry: false });
    if (old && !old.isFile()) fs.writeFileSync(file, content);
    else replace(old ? fs.realpathSync(file) : file, content, old, kind === 'plain' ? 0o700 : 0o777);
    if (old?.isFile() && old.nlink > 1) {
      sourceWarnings.emit('warning', `The other hard links to ${file} keep its old content.`, undefined);
    }
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${reasonOf(error)}.`, { remedy: 'It is as it was.' });
  }
}

function replace(path: string, content: Buffer | string, old: fs.Stats | undefined, allowed: number): void {
  const temporary = join(dirname(path), `.baton-${randomUUID()}`);
  try {
    fs.writeFileSync(temporary, content, { flag: 'wx', mode: 0o600, flush: true });
    if (old) {
      keepOwner(temporary, old);
      fs.chmodSync(temporary, old.mode & allowed);
    }
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** As far as this user may: only root gives a file away, and only a member gives it a group. */
function keepOwner(path: string, { uid, gid }: fs.Stats): void {
  try {
    fs.chownSync(path, process.getuid?.() === 0 ? uid : -1, gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
  }
}
