import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError } from './errors.ts';
import { isVault } from './vault/cipher.ts';
import { openVault } from './vault/keyring.ts';
import { vaultSecrets } from './vault/secrets.ts';

const MAX_MEGABYTES = 16;
const chunk = Buffer.allocUnsafe(64 * 1024);

/** One of the user's own files, without a BOM and with Unix line ends. If it is a vault, all its text is a secret. */
export function readTextFile(path: string): string {
  const { text, encrypted } = readSource(path);
  if (encrypted) vaultSecrets.add(text);
  return text;
}

/** The same, for a caller that knows which parts of a vault are secret. */
export function readSource(path: string): { text: string; encrypted: boolean } {
  const bytes = readBytes(path);
  const encrypted = isVault(bytes);
  return { text: decodeText(encrypted ? openVault(bytes, path) : bytes, path), encrypted };
}

export function decodeText(bytes: Buffer, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new InputError(`${name} is not UTF-8 text.`, { remedy: 'Save it with the UTF-8 encoding.' });
  }
}

export function isVaultFile(path: string): boolean {
  return isVault(readStart(path));
}

/** Enough of a file to tell its kind. */
export function readStart(path: string): Buffer {
  const start = Buffer.alloc(64);
  return withFile(path, (descriptor) => start.subarray(0, readSync(descriptor, start)));
}

/** Counts as it reads, since a pipe such as `<(…)` has no size to ask for. */
export function readBytes(path: string, maxMegabytes = MAX_MEGABYTES): Buffer {
  return withFile(path, (descriptor) => {
    const parts: Buffer[] = [];
    let size = 0;
    for (let count = readSync(descriptor, chunk); count > 0; count = readSync(descriptor, chunk)) {
      size += count;
      if (size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than the limit of ${maxMegabytes} MB`);
      parts.push(Buffer.from(chunk.subarray(0, count)));
    }
    return Buffer.concat(parts);
  });
}

/** Why a call to the system failed, without Node's codes. */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function withFile<T>(path: string, work: (descriptor: number) => T): T {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return work(descriptor);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${reasonOf(error)}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
