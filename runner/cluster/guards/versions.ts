import { coerce, compareBuild, lt, valid } from 'semver';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { isBuildOf, isCommit, isPinned, versionOf } from '../release.ts';
import { hasDatastore } from '../split-roles.ts';
import { isServer } from '../view.ts';

/* Which version a host may get. k3s itself checks none of this. */

const FIRST_MINOR_WITH_ETCD_3_6 = 34;
/** Earlier ones may keep members that were removed long ago, which etcd 3.6 brings back. */
const ETCD_FIT_FOR_3_6 = '3.5.26';
const STEPPING_STONE = 'v1.33.7+k3s3';

const minorOf = (version: string) => coerce(version)?.minor ?? 0;

export const isOlder = (a: string, b: string) => Boolean(valid(a) && valid(b)) && compareBuild(a, b) < 0;

/** Whether the host is asked to have another binary than it has. A channel never asks that. */
export function wantsOtherBinary({ settings: { binary, release }, facts }: HostView): boolean {
  if (binary) return facts?.binary.sha256 !== binary.sha256;
  if (isCommit(release)) return !isBuildOf(release, facts);
  return isPinned(release) && facts?.binary.version !== release;
}

/** The version that the host is to get, as far as can be told before its binary is there. */
export function targetVersion(
  view: ClusterView,
  { settings: { binary, release }, facts }: HostView,
): string | undefined {
  if (!binary) return isPinned(release) ? release : undefined;
  const same = [facts, ...view.hosts.map((host) => host.facts)].find((each) => each?.binary.sha256 === binary.sha256);
  return same?.binary.version;
}

export function guardDowngrade(view: ClusterView, host: HostView, version: string): Refusal | undefined {
  const oldest = versionOf(view);
  // A host whose upgrade has failed may go back to what the cluster runs, and an agent may join a step behind.
  const floor = host.healthy ? host.facts?.binary.version : host.wantedRole === 'server' ? oldest : undefined;
  if (floor === undefined || !isOlder(version, floor)) return undefined;
  return {
    cause: `${host.name} would get ${version}, but ${host.healthy ? 'it' : 'the cluster'} runs ${floor}, and Kubernetes cannot be downgraded.`,
    remedy: `Set k3s_release_version to ${floor} or later, or unset it.`,
  };
}

export function guardMinorStep(view: ClusterView, host: HostView, version: string): Refusal | undefined {
  const oldest = versionOf(view);
  if (host.wantedRole !== 'server' || !oldest || minorOf(version) <= minorOf(oldest) + 1) return undefined;
  return {
    cause: `${version} is more than one minor version ahead of the cluster's ${oldest}.`,
    remedy: `Go one at a time: set k3s_release_version to the last release of v1.${minorOf(oldest) + 1} first.`,
  };
}

export function guardEtcdStep(view: ClusterView, host: HostView, version: string): Refusal | undefined {
  const oldest = versionOf(view);
  const crosses =
    oldest && minorOf(oldest) < FIRST_MINOR_WITH_ETCD_3_6 && minorOf(version) >= FIRST_MINOR_WITH_ETCD_3_6;
  if (host.wantedRole !== 'server' || !crosses || view.datastore !== 'etcd') return undefined;
  const behind = view.hosts.filter(hasDatastore).flatMap(({ name, state, health, facts }) => {
    const etcd = coerce(health?.version);
    if (etcd) return lt(etcd, ETCD_FIT_FOR_3_6) ? `${name} has ${etcd}` : [];
    // A member that does not answer is judged by its release.
    const release = state === 'member' ? facts?.binary.version : undefined;
    return release && isOlder(release, STEPPING_STONE) ? `${name} has that of ${release}` : [];
  });
  if (behind.length === 0) return undefined;
  return {
    cause: `${version} brings etcd 3.6, which can revive removed members unless all have run ${ETCD_FIT_FOR_3_6} first: ${behind.join(', ')}.`,
    remedy: `Upgrade to ${STEPPING_STONE} or a later v1.33 first.`,
    takesRun: true,
  };
}

/** `servers` is the oldest version that a server has by the time the agent starts. */
export function guardAgentVersion(host: HostView, version: string, servers: string | undefined): Refusal | undefined {
  if (host.wantedRole !== 'agent' || !servers || !isOlder(servers, version)) return undefined;
  return {
    cause: `The agent ${host.name} would get ${version}, which is newer than a server's ${servers}.`,
    remedy: 'Upgrade all servers first, or in the same run. A server that is to leave has to be removed first.',
    takesRun: true,
  };
}

export function versionFindings(
  view: ClusterView,
  host: HostView,
  version: string | undefined,
  servers: string | undefined,
) {
  if (version === undefined) return [];
  return [
    guardDowngrade(view, host, version),
    guardMinorStep(view, host, version) ?? guardEtcdStep(view, host, version),
    guardAgentVersion(host, version, servers),
  ];
}

/** The oldest server's version once these hosts have their new binaries. Undefined if one of those cannot be told. */
export function serversVersionAfter(view: ClusterView, changing: readonly HostView[]): string | undefined {
  const staying = view.hosts.filter((host) => isServer(host) && host.state === 'member');
  const versions = staying.map((host) =>
    changing.includes(host) ? targetVersion(view, host) : host.facts?.binary.version,
  );
  return versions.every((version): version is string => valid(version) !== null)
    ? versions.sort(compareBuild)[0]
    : undefined;
}
