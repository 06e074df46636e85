import { readFile } from 'node:fs/promises';
import type { LabHost } from './hosts.ts';
import { type PackageSet, packageArchive } from './prepare.ts';

/** Gives a host the files of Debian packages that its image lacks. Their install scripts are not run. */
export async function unpackOn(host: LabHost, set: PackageSet) {
  await host.sh('tar -x -C / --skip-old-files --keep-directory-symlink --exclude=./dev', {
    stdin: await readFile(packageArchive(set)),
  });
}
