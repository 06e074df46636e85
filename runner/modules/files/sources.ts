import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Payload } from '../../connection/shell.ts';
import { InputError } from '../../source/errors.ts';
import { isVaultFile } from '../../source/text-file.ts';
import { isVault } from '../../source/vault/cipher.ts';
import { openVault } from '../../source/vault/keyring.ts';
import type { TaskContext } from '../module.ts';
import { type Content, hostContent, SMALL_FILE_BYTES, secretContent, streamedContent, textContent } from './content.ts';
import type { Entry } from './tree/listing.ts';

/** A file, a link or, with neither content nor link, a folder that is to be copied. */
export interface Source {
  /** From the top of the copy, which is itself ''. Otherwise it starts with a slash. */
  name: string;
  content?: Content | undefined;
  link?: string | undefined;
  mode?: number | undefined;
}

interface Reading {
  decrypt: boolean;
  /** Whether a link inside a tree stands for what it leads to. */
  follow: boolean;
}

/** By file and version, so that a big file is hashed once for all hosts. */
const streamed = new Map<string, Promise<Content>>();

function readContent(file: string, { size, mtimeMs, ctimeMs }: Stats, decrypt: boolean): Content | Promise<Content> {
  if (size <= SMALL_FILE_BYTES || (decrypt && isVaultFile(file))) {
    const bytes = readFileSync(file);
    return decrypt && isVault(bytes) ? secretContent(openVault(bytes, file)) : textContent(bytes);
  }
  const key = `${size} ${mtimeMs} ${ctimeMs} ${file}`;
  const content = streamed.get(key) ?? streamedContent(file);
  streamed.set(key, content);
  return content;
}

async function* walk(path: string, name: string, above: string[], reading: Reading): AsyncIterable<Source> {
  const stats = reading.follow || name === '' ? statSync(path) : lstatSync(path);
  const mode = stats.mode & 0o7777;
  if (stats.isSymbolicLink()) return yield { name, link: readlinkSync(path) };
  if (stats.isFile()) return yield { name, content: await readContent(path, stats, reading.decrypt), mode };
  if (!stats.isDirectory()) throw new InputError(`${path} is neither a file nor a folder, so it cannot be copied.`);
  const real = realpathSync(path);
  if (above.includes(real)) throw new InputError(`${path} is a link to a folder above it, so the copy would not end.`);
  yield { name, mode };
  for (const entry of readdirSync(path).sort())
    yield* walk(join(path, entry), `${name}/${entry}`, [...above, real], reading);
}

/** A file or a tree on the controller, each folder before what is in it. */
export async function localSources(path: string, reading: Reading): Promise<Source[]> {
  try {
    const sources: Source[] = [];
    for await (const source of walk(path, '', [], reading)) sources.push(source);
    return sources;
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(`Could not read ${path} on the controller: ${error.message}`);
  }
}

/** One of the task's own files, to send to a host. A small one is in memory. */
export function localPayload(task: TaskContext, name: string, decrypt: boolean): Payload {
  const file = task.findFile('files', name);
  const stats = statSync(file);
  if (!stats.isFile()) throw new InputError(`${file} is not a file.`, { position: task.position });
  if (decrypt && isVaultFile(file)) return openVault(readFileSync(file), file);
  return stats.size <= SMALL_FILE_BYTES ? readFileSync(file) : { file };
}

/** What was seen on the host, as a source. */
export function hostSource(name: string, path: string, { inode, digest, target }: Entry): Source {
  const { kind, mode, size } = inode;
  if (kind === 'directory') return { name, mode };
  if (kind === 'link') return { name, link: target };
  if (!digest) throw new InputError(`${path} is not a file that can be read on the host.`);
  return { name, mode, content: hostContent(path, digest, size) };
}
