import { coerce } from 'semver';
import type { BackupInfo } from '../backup/archive.ts';
import { passwordOf } from '../files/join.ts';
import { endCommand } from '../guards/quorum.ts';
import { describeIdentity } from '../identity.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { isPinned } from '../release.ts';
import { hasDatastore } from '../split-roles.ts';
import { asJoined, isRunning, isServer, namesOf } from '../view.ts';
import type { Recovery } from './recovery.ts';
import type { Request } from './request.ts';
import { presumedNode } from './startup.ts';

/* A restore is a recovery from other data: one server gets the backup's, and the others join it anew. */

export function restorationOf(view: ClusterView, { settings }: Request): Recovery | undefined {
  const servers = view.hosts.filter((host) => host.facts && (isServer(host) || host.wantedRole === 'server'));
  const fit = servers.filter(
    (host) => host.settings.wanted && !host.settings.dead && hasDatastore(host) && hasDatastore(asJoined(host)),
  );
  // A member has a binary that works, so no download can fail once the others have been stopped.
  const rank = (host: HostView) =>
    [host.name === settings.handoff, host.state === 'member', host === primaryOf(view)].map(Number).join('');
  const [survivor] = fit.toSorted((a, b) => rank(b).localeCompare(rank(a)));
  const holdsOrSeeks = ({ facts }: HostView) => facts?.data.wal || facts?.data.sqlite || isRunning(facts?.service);
  return survivor && { survivor, setAside: servers.filter((host) => host !== survivor && holdsOrSeeks(host)) };
}

/** A restore with the wrong token destroys the data before it fails, so all of this is settled before anything stops. */
export function guardBackup(
  view: ClusterView,
  backup: BackupInfo,
  { settings, commands }: Request,
): Refusal | undefined {
  if (backup.distribution !== settings.distribution.program) {
    return {
      cause: `The backup is of ${backup.distribution}.`,
      remedy: `Set k3s_distribution to ${backup.distribution}.`,
    };
  }
  if (settings.token && passwordOf(settings.token) !== passwordOf(backup.token)) {
    return { cause: "k3s_control_token is not the backup's token.", remedy: 'Unset it: the backup holds its own.' };
  }
  const servers = view.hosts.filter(
    ({ wantedRole, settings }) => wantedRole === 'server' && settings.wanted && !settings.dead,
  );
  if (backup.datastore === 'sqlite' && servers.some(({ only }) => only)) {
    return {
      cause: 'The backup is of SQLite, which a server with a split role cannot open.',
      remedy: 'Restore it on empty hosts, with one server that has neither disable-etcd nor disable-apiserver.',
    };
  }
  if (backup.datastore === 'sqlite' && servers.length > 1) {
    return {
      cause: `The backup is of SQLite, which serves one server, and the inventory has these: ${namesOf(servers).join(', ')}.`,
      remedy:
        'Give all but one k3s_state: uninstalled. After the restore, take that out and run site.yml, which moves the data to etcd.',
    };
  }
  const isOther = ({ facts }: HostView) =>
    (facts?.data.ca && facts.data.ca !== backup.ca) ||
    (facts?.data.token && passwordOf(facts.data.token) !== passwordOf(backup.token));
  const others = view.hosts
    .filter(isOther)
    .map(({ name, facts }) => `\n  ${name}: ${facts && describeIdentity(facts.data)}`);
  if (others.length === 0) return undefined;
  return {
    cause: `These hosts have another CA or token than the backup (CA ${backup.ca.slice(0, 12)}):${others.join('')}`,
    remedy: `Check that it is the right backup. To discard what the hosts hold:\n${endCommand(commands)}`,
  };
}

/** A datastore opens under its own version of Kubernetes or the next one. */
export function guardBackupVersion(survivor: HostView, backup: BackupInfo, installed: boolean): Refusal | undefined {
  const { binary, release } = survivor.settings;
  const version = installed ? survivor.facts?.binary.version : !binary && isPinned(release) ? release : undefined;
  const ahead = (coerce(version)?.minor ?? 0) - (coerce(backup.version)?.minor ?? 0);
  if (version === undefined || ahead === 0 || ahead === 1) return undefined;
  return {
    cause: `The backup is of ${backup.version}, which ${version} on ${survivor.name} cannot open.`,
    remedy: `Restore it on empty hosts, with k3s_release_version unset or ${backup.version}.`,
  };
}

/** The other hosts as they will look from the restored cluster. `founded` already has the survivor in it. */
export function forecastRestored(
  founded: ClusterView,
  { survivor, setAside }: Recovery,
  backup: BackupInfo,
): ClusterView {
  const hosts = founded.hosts.map((host): HostView => {
    const node = backup.nodes.includes(host.nodeName) ? presumedNode(host) : undefined;
    const apart = { ...host, node, member: undefined };
    if (host.name === survivor.name) return { ...apart, voting: backup.datastore === 'etcd' };
    if (!host.facts || (host.state === 'member' && !isServer(host))) return apart;
    const service = namesOf(setAside).includes(host.name)
      ? { state: 'inactive', enabled: false, outdated: false }
      : host.facts.service;
    const emptied = node ? 'reimaged' : host.facts.data.ca ? 'half-joined' : 'empty';
    const state = host.state === 'member' && !hasDatastore(host) ? 'member' : emptied;
    return { ...apart, state, facts: { ...host.facts, service }, voting: false, healthy: false };
  });
  return {
    ...founded,
    hosts,
    members: [],
    nodes: [],
    leaderId: undefined,
    token: backup.token,
    datastore: backup.datastore,
  };
}
