import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import { type Content, SMALL_FILE_BYTES, streamedContent, textContent } from './content.ts';
import type { PathState } from './state.ts';

/** A file or, without content, a folder that is to be copied. */
export interface Source {
  /** From the top of the copy, which is itself ''. Otherwise it starts with a slash. */
  name: string;
  content?: Content | undefined;
  mode?: number | undefined;
}

/** By file and version, so that a big file is hashed once for all hosts. */
const streamed = new Map<string, Promise<Content>>();

function readContent(file: string, { size, mtimeMs, ctimeMs }: Stats): Content | Promise<Content> {
  if (size <= SMALL_FILE_BYTES) return textContent(readFileSync(file));
  const key = `${size} ${mtimeMs} ${ctimeMs} ${file}`;
  const content = streamed.get(key) ?? streamedContent(file);
  streamed.set(key, content);
  return content;
}

async function walk(path: string, name: string, above: string[]): Promise<Source[]> {
  const stats = statSync(path);
  if (stats.isFile()) return [{ name, content: await readContent(path, stats), mode: stats.mode & 0o7777 }];
  if (!stats.isDirectory()) throw new InputError(`${path} is neither a file nor a folder, so it cannot be copied.`);
  const real = realpathSync(path);
  if (above.includes(real)) throw new InputError(`${path} is a link to a folder above it, so the copy would not end.`);
  const sources: Source[] = [{ name }];
  for (const entry of readdirSync(path).sort()) {
    sources.push(...(await walk(join(path, entry), `${name}/${entry}`, [...above, real])));
  }
  return sources;
}

/** A file or a tree on the controller, each folder before what is in it. Links are followed. */
export async function localSources(path: string): Promise<Source[]> {
  try {
    return await walk(path, '', []);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(`Could not read ${path} on the controller: ${error.message}`);
  }
}

/** What was seen on the host, as a source. */
export function hostSource(name: string, { path, inode, digest }: PathState): Source {
  if (inode?.kind === 'directory') return { name };
  if (!inode || !digest) throw new InputError(`${path} is not a file that can be read on the host.`);
  return { name, mode: inode.mode, content: { sha256: digest, size: inode.size, source: sh`cat <${path}` } };
}
