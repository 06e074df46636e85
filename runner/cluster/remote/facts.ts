import { type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { dataPaths, setupPaths, TOOL_LINKS } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { textSetting } from '../files/config.ts';
import { pathOfExtra } from '../files/extras.ts';
import { caHash } from '../identity.ts';
import type { DataFacts, HostFacts } from '../model.ts';
import type { HostSettings } from '../settings.ts';
import { isRenewalDue, renewalSections } from './certificates.ts';
import { existsSection, fileSection, heading, readSections, section, wordsOf } from './sections.ts';
import { parseSetup, setupScripts } from './setup-facts.ts';
import { identityInWal, WAL_HEAD_BYTES } from './wal.ts';

export async function readHost(
  shell: Shell,
  distribution: Distribution,
  settings: HostSettings,
  earlier?: HostFacts,
): Promise<HostFacts> {
  const { binaryInUnit, unitState, ...setup } = parseSetup(
    distribution,
    await readSections(shell, setupScripts(distribution)),
  );
  const path = binaryInUnit ?? `${settings.installDir}/${distribution.program}`;
  // Data counts wherever it is, even if the config has lost or changed the key that points to it.
  const named = [setup.config, settings.agentConfig, settings.serverConfig].map((keys) =>
    textSetting(keys, 'data-dir'),
  );
  const dataDirs = [...new Set([...named.flatMap((dir) => dir ?? []), distribution.defaultDataDir])];

  const plannedDir = named.find(Boolean) ?? distribution.defaultDataDir;
  const stamp = hashesIn(setup.texts.get(setupPaths(distribution).stamp));
  const extras = settings.extras.map((extra) => pathOfExtra(extra, distribution, plannedDir));
  const hashed = [...new Set([path, ...stamp.keys(), ...extras])];
  const agentTokenFile = textSetting(setup.config, 'agent-token-file');

  const sections = await readSections(shell, [
    ...dataDirs.flatMap(dataScripts),
    section('unlinked', unlinkedScript(settings.installDir)),
    ...(agentTokenFile ? [fileSection('agent token', agentTokenFile)] : []),
    ...(earlier
      ? []
      : [
          section('hashes', sh`sha256sum ${hashed}`),
          section('version', sh`${path} --version`),
          ...dataDirs.flatMap(renewalSections),
        ]),
  ]);
  const external = textSetting(setup.config, 'datastore-endpoint') !== undefined;
  const dataDir = dataDirs.find((dir) => hasTraces(parseData(dir, sections, external))) ?? plannedDir;
  const hashes = earlier?.hashes ?? hashesIn(sections.get('hashes'));
  const outdated = stamp.size === 0 || [...stamp].some(([file, hash]) => hashes.get(file) !== hash);
  return {
    ...setup,
    dataDir,
    hashes,
    agentToken: sections.get('agent token')?.trim() ?? textSetting(setup.config, 'agent-token'),
    unlinkedTools: wordsOf(sections.get('unlinked')),
    data: parseData(dataDir, sections, external),
    binary: earlier?.binary ?? {
      path,
      version: versionIn(sections.get('version')),
      commit: /version v\S+ \((\w+)\)/.exec(sections.get('version') ?? '')?.[1],
      sha256: hashes.get(path),
    },
    certificatesDue: earlier?.certificatesDue ?? isRenewalDue(dataDir, sections),
    service: { ...unitState, outdated: earlier?.service.outdated ?? outdated },
  };
}

/** Some print a banner first. */
export const versionIn = (output = '') => /version (v\S+)/.exec(output)?.[1];

const hashesIn = (sums = '') =>
  new Map(Array.from(sums.matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm), ([, hash = '', file = '']) => [file, hash]));

const hasTraces = ({ ca, wal, sqlite, tombstone }: DataFacts) => Boolean(ca || wal || sqlite || tombstone);

const unlinkedScript = (folder: string) => sh`for name in ${TOOL_LINKS}; do
  command -v "$name" >/dev/null || [ -L ${folder}/"$name" ] || [ -e ${folder}/"$name" ] || echo "$name"
done`;

function dataScripts(dataDir: string): Script[] {
  const paths = dataPaths(dataDir);
  return [
    ...(['serverCa', 'agentCa', 'token', 'memberName'] as const).map((name) =>
      fileSection(`${name} ${dataDir}`, paths[name]),
    ),
    ...(['sqlite', 'tombstone', 'resetFlag', 'kubeletCertificate'] as const).map((name) =>
      existsSection(`${name} ${dataDir}`, paths[name]),
    ),
    // Segments are named in order, and any of them says whose it is.
    sh`for segment in ${paths.wal}/*.wal; do :; done
    if [ -f "$segment" ]; then
      ${heading(`wal ${dataDir}`)}; od -An -v -tx1 -N${WAL_HEAD_BYTES} "$segment" || exit
      ${heading(`written ${dataDir}`)}; stat -c %Y "$segment"
    fi`,
  ];
}

function parseData(dataDir: string, sections: Map<string, string>, external: boolean): DataFacts {
  const read = (name: string) => sections.get(`${name} ${dataDir}`);
  const ca = read('serverCa') || read('agentCa');
  const wal = read('wal');
  return {
    ca: ca && caHash(ca),
    wal:
      wal === undefined
        ? undefined
        : {
            ...identityInWal(Buffer.from(wal.replace(/\s/g, ''), 'hex'), dataDir),
            memberName: read('memberName')?.trim(),
            writtenAt: Number(read('written')),
          },
    reset: read('resetFlag') !== undefined,
    sqlite: read('sqlite') !== undefined,
    external: external && wal === undefined && Boolean(read('serverCa') && read('token')),
    tombstone: read('tombstone') !== undefined,
    admitted: read('kubeletCertificate') !== undefined,
    token: read('token')?.trim(),
  };
}
