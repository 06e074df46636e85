import type { ClusterView, HostView } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { serviceOf } from '../remote/init/table.ts';
import { isRunning, isServer, namesOf } from '../view.ts';
import type { Evidence, Finding, Kind, Remedy } from './model.ts';

const findingOf =
  (severity: Finding['severity']) =>
  (kind: Kind, hosts: readonly { name: string }[], cause: string, remedy: Remedy): Finding => ({
    kind,
    severity,
    hosts: hosts.map(({ name }) => name),
    cause,
    ...remedy,
  });

export const problem = findingOf('problem');
export const notice = findingOf('notice');

export const listed = (hosts: readonly HostView[]) => namesOf(hosts).join(', ');

export const isToStay = ({ settings }: HostView) => settings.wanted && !settings.dead;

/** No host joins or leaves a cluster that does not answer. */
export const onceLive = (view: ClusterView, remedy: Remedy): Remedy =>
  view.live ? remedy : { remedy: 'Bring the cluster back first, then look again.' };

/** etcd takes no new member while one is down, so the servers that are out are mended in one run. */
export function mend(host: HostView, { view, commands }: Evidence, remedy: string): Remedy {
  const isOut = (each: HostView) =>
    isServer(each) &&
    isToStay(each) &&
    (each.state === 'member' ? !isRunning(each.facts?.service) : each.state !== 'unknown' && each.state !== 'rival');
  const hosts = isOut(host) && view.live ? view.hosts.filter(isOut) : [host];
  return { remedy, command: commands.mend(namesOf(hosts)) };
}

/** The primary goes only with a hand-off. */
export const handoffFrom = (host: HostView, view: ClusterView) =>
  primaryOf(view) === host ? { k3s_handoff: 'auto' } : undefined;

export function remove(host: HostView, { view, commands }: Evidence, remedy: string): Remedy {
  const dead = !host.facts && { k3s_dead: host.name };
  const command = commands.shipped('shrink', [host.name], { ...dead, ...handoffFrom(host, view) });
  return onceLive(view, { remedy, command });
}

export function replace(host: HostView, { view, commands }: Evidence, remedy: string): Remedy {
  const command = commands.shipped('replace', [host.name], { ...handoffFrom(host, view), k3s_confirm: 'destroy' });
  return onceLive(view, { remedy, command });
}

export function restart(host: HostView, { settings }: Evidence, remedy: string): Remedy {
  return {
    remedy,
    command: serviceOf(settings.distribution, host.facts).restartCommand,
    runOn: host.name,
  };
}
