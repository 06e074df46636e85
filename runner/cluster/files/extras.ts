import { dataPaths, setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { HostFacts, Role } from '../model.ts';
import type { WantedFiles } from '../plan/request.ts';
import type { ExtraFile, HostFile } from '../settings.ts';
import { sha256 } from './hash.ts';

/* The files that a host gets beside its config and its unit. */

const SERVERS_ONLY: ExtraFile['place'][] = ['manifests', 'server drop-ins', 'pod manifests'];

export function pathOfExtra({ place, name }: ExtraFile, distribution: Distribution, dataDir: string): string {
  const { dropIns } = setupPaths(distribution);
  const { manifests, podManifests, images } = dataPaths(dataDir);
  const folders = {
    config: distribution.configDir,
    'server drop-ins': dropIns,
    'agent drop-ins': dropIns,
    manifests,
    'pod manifests': podManifests,
    images,
  };
  return `${folders[place]}/${name}`;
}

export function extrasFor(
  extras: readonly ExtraFile[],
  role: Role,
  distribution: Distribution,
  dataDir: string,
): HostFile[] {
  return extras
    .filter(({ place }) => (role === 'server' ? place !== 'agent drop-ins' : !SERVERS_ONLY.includes(place)))
    .map((extra) => ({ ...extra, path: pathOfExtra(extra, distribution, dataDir) }));
}

function isInPlace({ path, content }: HostFile, { texts, hashes }: HostFacts): boolean {
  // What a URL holds is fetched once.
  if ('url' in content) return hashes.has(path);
  if ('file' in content) return hashes.get(path) === content.sha256;
  return texts.get(path) === content.text || hashes.get(path) === sha256(content.text);
}

export interface FileChanges {
  missing: HostFile[];
  /** Files that Baton wrote and that the inventory no longer asks for. */
  obsolete: string[];
  /** The list of Baton's files on the host, if that is to change. */
  list: string | undefined;
}

/** `erased` says that the data folder is going to be emptied first. */
export function changesTo(
  facts: HostFacts,
  { extras }: WantedFiles,
  distribution: Distribution,
  erased = false,
): FileChanges {
  const listed = facts.texts.get(setupPaths(distribution).fileList) ?? '';
  const list = extras.map(({ path }) => `${path}\n`).join('');
  const goes = ({ place }: HostFile) => erased && (place === 'manifests' || place === 'pod manifests');
  return {
    missing: extras.filter((file) => goes(file) || !isInPlace(file, facts)),
    obsolete: listed.split('\n').filter((path) => path && !extras.some((file) => file.path === path)),
    list: list === listed ? undefined : list,
  };
}
