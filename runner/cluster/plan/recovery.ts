import type { ClusterView, HostView, Refusal } from '../model.ts';
import { hasDatastore } from '../split-roles.ts';
import { isRunning, isServer, namesOf } from '../view.ts';
import type { Request } from './request.ts';
import { forecastStarted } from './startup.ts';

/* Lost quorum. One server is reset to a cluster of its own with the data that it has, and the others join it anew. */

export interface Recovery {
  survivor: HostView;
  /** With their old data they could form a second quorum, so it is moved away before the reset. */
  setAside: HostView[];
}

/** The one with the longest log, unless the user has named one or an interrupted run has reset one already. */
function chooseSurvivor(servers: readonly HostView[], named: string | undefined): HostView | undefined {
  const exact = servers.every(({ health }) => health?.index !== undefined);
  const progress = ({ health, facts }: HostView) =>
    exact ? (health?.index ?? 0) : (facts?.data.wal?.writtenAt ?? 0) - (facts?.clockAhead ?? 0);
  const learns = ({ member }: HostView) => Number(member?.learner === true);
  return (
    servers.find(({ facts }) => facts?.data.reset) ??
    servers.find(({ name }) => name === named) ??
    servers.toSorted((a, b) => learns(a) - learns(b) || progress(b) - progress(a))[0]
  );
}

export function recoveryOf(view: ClusterView, { settings }: Request): Recovery | undefined {
  const servers = view.hosts.filter((host) => isServer(host) && host.facts);
  const survivor = chooseSurvivor(
    servers.filter((host) => hasDatastore(host) && host.state === 'member'),
    settings.handoff,
  );
  // One that is still trying to join would get in between, so it is stopped too.
  const setAside = servers.filter(
    (host) => host !== survivor && (host.facts?.data.wal || isRunning(host.facts?.service)),
  );
  return survivor && { survivor, setAside };
}

/** A server that was not stopped could still be, or become, part of a quorum. */
export function guardRecovery(
  view: ClusterView,
  { survivor, setAside }: Recovery,
  { commands, operation }: Request,
): Refusal | undefined {
  const unknown = view.hosts.filter((host) => isServer(host) && host.state === 'unknown');
  const doubtful = unknown.filter(({ settings }) => !settings.dead);
  if (doubtful.length > 0) {
    const recover = commands.shipped(operation, undefined, {
      k3s_dead: namesOf(unknown).join(','),
      k3s_confirm: 'destroy',
    });
    return {
      cause: `${namesOf(doubtful).join(', ')} could not be read, and may still hold a copy of the cluster.`,
      remedy: `Bring that back, which may restore the quorum by itself. Only if it is gone for good:\n${recover}`,
    };
  }
  const outside = [survivor, ...setAside].filter(({ settings }) => !settings.inLimit);
  if (outside.length === 0) return undefined;
  return {
    cause: `This stops every server, and ${namesOf(outside).join(', ')} is outside --limit.`,
    remedy: 'Leave --limit out.',
  };
}

/** The cluster as it will be once the survivor runs alone. */
export function forecastRecovered(view: ClusterView, { survivor, setAside }: Recovery): ClusterView {
  const started = forecastStarted(view, [survivor]);
  const hosts = started.hosts.map((host): HostView => {
    if (host.name === survivor.name || !isServer(host)) return host;
    const stopped = namesOf(setAside).includes(host.name);
    const service = { state: 'inactive', enabled: false, outdated: false };
    const facts = stopped && host.facts ? { ...host.facts, service } : host.facts;
    const state = host.state === 'member' && hasDatastore(host) ? 'reimaged' : host.state;
    return { ...host, facts, state, member: undefined, voting: false, healthy: false };
  });
  return { ...started, hosts, members: hosts.flatMap(({ member }) => member ?? []) };
}
