import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { TaskContext } from '../../module.ts';

/** A private folder on the controller, for as long as the play's batch runs. */
export async function scratchFolder({ play }: TaskContext): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'baton-'));
  play.atEnd(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** For a file that holds the cluster's secrets. */
export async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The default folder lies beside the inventory, which is likely to be in a repository.
  if (basename(folder) === '.baton') await writeFile(join(folder, '.gitignore'), '*\n');
}
