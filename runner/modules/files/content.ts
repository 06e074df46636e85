import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type Script, sh } from '../../connection/script.ts';
import type { Payload } from '../../connection/shell.ts';
import type { Diff } from '../module.ts';

/** Larger files are streamed, and left out of diffs. */
export const SMALL_FILE_BYTES = 128 * 1024;

/** What a file is to hold. */
export interface Content {
  sha256: string;
  size: number;
  /** Prints the bytes on the host. */
  source: Script;
  stdin?: Payload;
  /** The bytes, if the controller holds them. */
  bytes?: Buffer;
}

export function textContent(text: string | Buffer): Content {
  const bytes = Buffer.from(text);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { sha256, size: bytes.length, source: sh`cat`, stdin: bytes, bytes };
}

/** A file on the controller that is never held in memory. */
export async function streamedContent(file: string): Promise<Content> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of createReadStream(file)) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { sha256: hash.digest('hex'), size, source: sh`cat`, stdin: { file } };
}

/** Either side is undefined if it was not read. */
export function contentDiff(path: string, before: Buffer | undefined, after: Buffer | undefined): Diff {
  const isShown = (bytes?: Buffer): bytes is Buffer =>
    !!bytes && bytes.length <= SMALL_FILE_BYTES && !bytes.includes(0);
  if (isShown(before) && isShown(after)) return { path, before: before.toString(), after: after.toString() };
  return { path, before: '', after: '(The content is not shown: it is binary, large, or copied within the host.)\n' };
}
