import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { type Script, sh } from '../../connection/script.ts';
import type { Payload } from '../../connection/shell.ts';
import type { Diff } from '../module.ts';

/** Larger files are streamed, and left out of diffs. */
export const SMALL_FILE_BYTES = 128 * 1024;

/** What a file is to hold. */
export interface Content {
  sha256: string;
  /** Ansible's `checksum`, where it cannot be had from `bytes`. */
  sha1?: string | undefined;
  size: number;
  /** Prints the bytes on the host. */
  source: Script;
  stdin?: Payload;
  /** The bytes, if the controller holds them and they may be shown. */
  bytes?: Buffer | undefined;
  /** Where the bytes are, if they are on the host. */
  hostPath?: string;
}

export const digestOf = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest('hex');

export function textContent(text: string | Buffer): Content {
  const bytes = Buffer.from(text);
  return { sha256: digestOf('sha256', bytes), size: bytes.length, source: sh`cat`, stdin: bytes, bytes };
}

/** What came out of a vault is in no diff. */
export function secretContent(bytes: Buffer): Content {
  return { ...textContent(bytes), sha1: digestOf('sha1', bytes), bytes: undefined };
}

export function hostContent(hostPath: string, sha256: string, size: number): Content {
  return { sha256, size, hostPath, source: sh`cat <${hostPath}` };
}

/** Of a file on the controller, which is read once and never held in memory. */
export async function hashFile(file: string, algorithms: string[]): Promise<string[]> {
  const hashes = algorithms.map((algorithm) => createHash(algorithm));
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 }))
    for (const hash of hashes) hash.update(chunk);
  return hashes.map((hash) => hash.digest('hex'));
}

export async function streamedContent(file: string): Promise<Content> {
  const [sha256 = '', sha1] = await hashFile(file, ['sha256', 'sha1']);
  return { sha256, sha1, size: statSync(file).size, source: sh`cat`, stdin: { file } };
}

/** Either side is undefined if it was not read. */
export function contentDiff(path: string, before: Buffer | undefined, after: Buffer | undefined): Diff {
  const isShown = (bytes?: Buffer): bytes is Buffer =>
    !!bytes && bytes.length <= SMALL_FILE_BYTES && !bytes.includes(0);
  if (isShown(before) && isShown(after)) return { path, before: before.toString(), after: after.toString() };
  return {
    path,
    before: '',
    after: '(The content is not shown: it is binary, large, secret, or not on the controller.)\n',
  };
}
