import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { create, extract } from 'tar';
import { InputError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';

/* A backup is a gzipped tar. docs/backup.md describes the format. */

const FORMAT = 1;
const MANIFEST = 'manifest.json';
const MANIFEST_SUM = 'manifest.sha256';

export const PARTS = ['datastore', 'keys.tar'] as const;
export type Part = (typeof PARTS)[number];

export interface BackupInfo {
  created: string;
  distribution: string;
  version: string;
  datastore: 'etcd' | 'sqlite';
  /** k3s tells a compressed snapshot by its name. */
  zipped: boolean;
  ca: string;
  token: string;
  agentToken?: string | undefined;
  /** That of the server it was taken on. */
  config: JsonObject;
  nodes: string[];
}

/** A backup that has been unpacked and checked. */
export interface Backup extends BackupInfo {
  files: Record<Part, string>;
}

export const partsIn = (folder: string) => ({
  datastore: join(folder, 'datastore'),
  'keys.tar': join(folder, 'keys.tar'),
});

async function sumOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** `folder` holds the parts. The archive that was at `path` is kept, until the next one, under another name. */
export async function writeArchive(path: string, folder: string, info: BackupInfo): Promise<void> {
  const checksums = Object.fromEntries(
    await Promise.all(PARTS.map(async (part) => [part, await sumOf(join(folder, part))])),
  );
  await writeFile(join(folder, MANIFEST), JSON.stringify({ format: FORMAT, ...info, checksums }, null, 2), {
    mode: 0o600,
  });
  await writeFile(join(folder, MANIFEST_SUM), await sumOf(join(folder, MANIFEST)));

  const draft = join(dirname(path), `.${randomUUID()}`);
  try {
    const file = await open(draft, 'wx', 0o600);
    const packed = create({ cwd: folder, gzip: true, portable: true }, [MANIFEST, MANIFEST_SUM, ...PARTS]);
    await pipeline(packed, file.createWriteStream({ flush: true }));
    await rename(path, `${path}.previous`).catch((error) => {
      if (error.code !== 'ENOENT') throw error;
    });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Unpacks into `folder`. Whatever is wrong with the archive is found here, before a host is touched. */
export async function readArchive(path: string, folder: string): Promise<Backup> {
  const unusable = (why: string, remedy = 'Set k3s_backup to an archive that backup.yml has written.') =>
    new InputError(`The backup ${path} cannot be used: ${why}`, { remedy });
  const names: string[] = [MANIFEST, MANIFEST_SUM, ...PARTS];
  try {
    await extract({
      file: path,
      cwd: folder,
      strict: true,
      filter: (name, entry) => names.includes(name) && 'type' in entry && entry.type === 'File',
    });
    if ((await sumOf(join(folder, MANIFEST))) !== (await readFile(join(folder, MANIFEST_SUM), 'utf8'))) {
      throw unusable('its manifest is damaged.');
    }
    const { format, checksums, ...info } = JSON.parse(await readFile(join(folder, MANIFEST), 'utf8'));
    if (format !== FORMAT)
      throw unusable(`it has format ${format}.`, 'Restore it with the Baton that wrote it, or a later one.');
    for (const part of PARTS) {
      if ((await sumOf(join(folder, part))) !== checksums[part]) throw unusable(`its ${part} is damaged.`);
    }
    return { ...info, files: partsIn(folder) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code, path: missing, message } = error as NodeJS.ErrnoException;
    throw unusable(code === 'ENOENT' && missing !== path ? 'a part of it is missing.' : message);
  }
}
