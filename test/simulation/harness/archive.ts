import type { Backup, BackupInfo } from '../../../runner/cluster/backup/archive.ts';
import { readFile, writeFile } from './controller-disk.ts';

/* Stands in for the backup's tar file, on the disk in memory. */

export const partsIn = (folder: string) => ({ datastore: `${folder}/datastore`, 'keys.tar': `${folder}/keys.tar` });

export async function writeArchive(path: string, folder: string, info: BackupInfo): Promise<void> {
  await writeFile(path, JSON.stringify({ info, snapshot: JSON.parse(await readFile(partsIn(folder).datastore)) }));
}

export async function readArchive(path: string, folder: string): Promise<Backup> {
  const { info, snapshot } = JSON.parse(await readFile(path));
  const files = partsIn(folder);
  await writeFile(files.datastore, JSON.stringify(snapshot));
  return { ...info, files };
}
