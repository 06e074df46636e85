import type { ClusterView, HostView, Refusal } from '../model.ts';
import type { HostSettings } from '../settings.ts';
import { hasApi } from '../split-roles.ts';
import { asJoined, isRival, isServer, namesOf } from '../view.ts';
import { firstApiPointer } from './pointers.ts';
import { intentOf, type Operation, type Request } from './request.ts';
import { presumedNode } from './startup.ts';
import type { Verdict } from './verdict.ts';

/* Where only servers without a control plane hold etcd, nothing can be asked of Kubernetes until one with it runs. */

const ADDS_HOSTS: Operation[] = ['converge', 'install', 'extend', 'recover', 'restore'];

/** A new one comes before a member, since the user may be adding it because that member will not start. */
function chooseFirstApi(view: ClusterView, { operation }: Request): HostView | undefined {
  const newcomer = intentOf(operation, view).joining.find(
    (host) =>
      host.joinsAs.only === 'control-plane' && host.state !== 'member' && !isRival(host) && !host.facts?.data.wal,
  );
  const members = view.hosts.filter(({ state, only }) => state === 'member' && only === 'control-plane');
  return newcomer ?? members.find(({ settings }) => settings.inLimit) ?? members[0];
}

export function guardFirstApi(
  view: ClusterView,
  server: HostView | undefined,
  { commands, operation }: Request,
): Refusal | undefined {
  const rivals = namesOf(view.hosts.filter(isRival));
  if (rivals.length > 0) {
    return {
      cause: `No API server is known to serve this cluster and not the one on ${rivals.join(', ')}.`,
      remedy: `Discard that one first:\n${commands.shipped('uninstall', rivals, { k3s_confirm: 'destroy' })}`,
    };
  }
  if (server?.settings.inLimit) return undefined;
  if (server) {
    const servers = view.hosts.filter((host) => isServer(host) && host.state === 'member');
    return {
      cause: `No API server runs, and ${server.name}, which has one, is outside --limit.`,
      remedy: `Start it, then run this again:\n${commands.shipped('extend', namesOf(servers))}`,
    };
  }
  const addsAny = ADDS_HOSTS.includes(operation) && view.hosts.every(({ settings }) => settings.inLimit);
  return {
    cause: 'No API server runs, and this run can start none: the servers that hold etcd have disable-apiserver.',
    remedy: `Bring back a server with the control plane. Or add one that has disable-etcd: true in its k3s_server${addsAny ? ', and run this again.' : `:\n${commands.shipped('install')}`}`,
  };
}

/** What was asked of a host is done once it has been installed, so the rest of the run leaves it alone. */
export const settledAs = ({ state, settings }: HostView): HostSettings =>
  state === 'member' ? settings : { ...settings, inLimit: false, dead: false };

/** Plans on the cluster as it will be once an API server runs. */
export function withApi(view: ClusterView, request: Request, planOn: (view: ClusterView) => Verdict): Verdict {
  const healthy = view.hosts.filter(({ healthy }) => healthy);
  if (healthy.some(hasApi) || !healthy.some(({ only }) => only === 'etcd')) return planOn(view);
  const server = chooseFirstApi(view, request);
  const refusal = guardFirstApi(view, server, request);
  if (refusal) return { refusals: [refusal] };
  if (!server) return planOn(view);

  const joined = server.state === 'member' ? server : asJoined(server);
  const pointer = firstApiPointer(view, server);
  const serving: HostView = {
    ...joined,
    state: 'member',
    healthy: true,
    settings: settledAs(server),
    node: server.node ?? presumedNode(joined),
    facts: server.facts && { ...server.facts, pointer },
  };
  const verdict = planOn({ ...view, hosts: view.hosts.map((host) => (host === server ? serving : host)) });
  if ('refusals' in verdict) return verdict;
  verdict.plan.pointers.joining.set(server.name, pointer);
  return { plan: { ...verdict.plan, firstApi: [server] } };
}
