import { coerce, lt } from 'semver';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { isServer } from '../view.ts';
import type { Intent, Request } from './request.ts';

/** Earlier releases start an empty etcd and leave the data behind. */
const FIRST_THAT_MIGRATES = '1.22.2';

/** The one SQLite server, if it has to move to etcd for what is asked. */
export function serverToMigrate(
  view: ClusterView,
  { joining }: Intent,
  { operation, settings }: Request,
): HostView | undefined {
  const server = view.hosts.find((host) => isServer(host) && host.state === 'member');
  if (view.datastore !== 'sqlite' || !server) return undefined;
  const grows = joining.some((host) => host.wantedRole === 'server' && host !== server);
  // A server that is to leave moves only when told to, so that another can join and take over.
  const asked = settings.confirmed === 'migrate' || (operation === 'converge' && server.settings.wanted);
  return grows || (settings.wantsEtcd && asked && server.settings.inLimit) ? server : undefined;
}

export function guardMigration(server: HostView, { commands }: Request): Refusal | undefined {
  const version = coerce(server.facts?.binary.version);
  if (version && lt(version, FIRST_THAT_MIGRATES)) {
    return {
      cause: `The cluster keeps its data in SQLite, and v${version} cannot move it to etcd.`,
      remedy: `Upgrade to v${FIRST_THAT_MIGRATES} or later first.`,
    };
  }
  if (server.settings.inLimit) return undefined;
  return {
    cause: `A second server needs etcd, so ${server.name} has to move from SQLite, and it is outside --limit.`,
    remedy: `Move it, then run this again:\n${commands.shipped('extend', [server.name], { k3s_etcd_datastore: 'true', k3s_confirm: 'migrate' })}`,
  };
}

export function forecastMigrated(view: ClusterView, server: HostView, since: number): ClusterView {
  const member = {
    id: server.name,
    name: server.nodeName,
    address: server.address,
    clientUrl: undefined,
    learner: false,
  };
  const facts = server.facts && { ...server.facts, pointer: { ...server.facts.pointer, primary: { since } } };
  const hosts = view.hosts.map((host) => (host.name === server.name ? { ...host, facts, member, voting: true } : host));
  return { ...view, hosts, members: [member], datastore: 'etcd' };
}
