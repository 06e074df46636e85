import { compareBuild, valid } from 'semver';
import type { Distribution } from './distributions/table.ts';
import type { ClusterView, HostFacts, HostView, Refusal } from './model.ts';
import { isServer } from './view.ts';

/** `uname -m` to the suffix of the binary's name and the architecture in the name of its list of checksums. */
const ARCHITECTURES: [RegExp, { suffix: string; name: string }][] = [
  [/^(x86_64|amd64)$/, { suffix: '', name: 'amd64' }],
  [/^(aarch64|arm64)$/, { suffix: '-arm64', name: 'arm64' }],
  [/^arm/, { suffix: '-armhf', name: 'arm' }],
];

export const architectureNamed = (machine = '') => ARCHITECTURES.find(([pattern]) => pattern.test(machine))?.[1];

const architectureOf = (host: HostView) => architectureNamed(host.facts?.machine);

export const isPinned = (release: string) => /^v\d+\.\d+\.\d+/.test(release);

export const isCommit = (release: string) => /^[0-9a-f]{40}$/.test(release);

/** A binary prints the start of its commit. */
export const isBuildOf = (commit: string, facts: HostFacts | undefined) =>
  Boolean(facts?.binary.commit && commit.startsWith(facts.binary.commit));

/** The oldest that a server has, since no node may be newer than a server. */
export function versionOf(view: ClusterView): string | undefined {
  const versions = view.hosts.flatMap((host) => {
    const version = host.facts?.binary.version;
    return isServer(host) && host.state === 'member' && version && valid(version) ? version : [];
  });
  return versions.sort(compareBuild)[0];
}

export type BinarySource =
  | { from: 'host' }
  | { from: 'controller'; file: string }
  | { from: 'release' | 'commit'; url: string; checksums: string; version: string };

/** `unpinned` is the running cluster's version, or for a new cluster the channel's. */
export function binarySource(host: HostView, distribution: Distribution, unpinned: string | undefined): BinarySource {
  const { binary, release, releasesUrl } = host.settings;
  const present = host.facts?.binary;
  if (binary) return present?.sha256 === binary.sha256 ? { from: 'host' } : { from: 'controller', file: binary.path };
  const architecture = architectureOf(host);
  if (isCommit(release)) {
    const url = `${releasesUrl}/${distribution.program}${architecture?.suffix}-${release}`;
    if (isBuildOf(release, host.facts)) return { from: 'host' };
    return { from: 'commit', version: release, url, checksums: `${url}.sha256sum` };
  }
  const version = isPinned(release) ? release : unpinned;
  if (version === undefined || architecture === undefined || present?.version === version) return { from: 'host' };
  const folder = `${releasesUrl}/releases/download/${encodeURIComponent(version)}`;
  return {
    from: 'release',
    version,
    url: `${folder}/${distribution.program}${architecture.suffix}`,
    checksums: `${folder}/${distribution.checksums(architecture.name)}`,
  };
}

export function guardArchitecture(joiner: HostView): Refusal | undefined {
  if (joiner.settings.binary || architectureOf(joiner)) return undefined;
  return {
    cause: `There is no release for ${joiner.name}'s architecture, ${joiner.facts?.machine}.`,
    remedy: 'Set k3s_binary to a binary for it.',
  };
}
