import { wantedConfig } from '../files/config.ts';
import {
  guardAllAnswered,
  guardDatastoreToken,
  guardFounding,
  hasExternalDatastore,
  isFounding,
} from '../guards/founding.ts';
import type { ClusterView, HostView, Pointer } from '../model.ts';
import { hasApi, hasDatastore } from '../split-roles.ts';
import { asJoined, isRunning, isServer } from '../view.ts';
import { planChanges } from './changes.ts';
import { withApi } from './first-api.ts';
import { pinFor, takesAgentToken } from './pointers.ts';
import { type Intent, intentOf, type Request, usesEtcd } from './request.ts';
import { idle, judge, type Verdict } from './verdict.ts';

export function planFounding(view: ClusterView, intent: Intent, request: Request): Verdict {
  const { settings, operation, commands } = request;
  const waiting =
    intent.joining.length > 0 ||
    intent.keeping.length > 0 ||
    !['converge', 'install', 'extend', 'shrink', 'uninstall'].includes(operation);
  // A host that is called dead may still come back with a cluster, which matters only to a new one.
  const heard = view.hosts.filter(({ settings }) => waiting || !settings.dead);
  const unsure = waiting || intent.leaving.length > 0 ? guardAllAnswered({ ...view, hosts: heard }) : undefined;
  if (unsure || !waiting) return judge(idle(view, intent), [unsure]);

  const servers = intent.joining.filter((host) => hasDatastore(asJoined(host)));
  // No further etcd member joins before an API server runs, so one that has both parts goes first.
  const fit = servers.some(hasApi) ? servers.filter(hasApi) : servers;
  const founder = servers.find(isFounding) ?? fit.find(({ name }) => name === settings.handoff) ?? fit[0];
  const premature = (founder && guardDatastoreToken(founder, settings.token)) ?? guardFounding(view, founder, commands);
  if (premature) return { refusals: [premature] };
  if (!founder || (operation !== 'converge' && operation !== 'install')) {
    const cause = `There is no cluster on ${settings.name} yet, and this run cannot start one.`;
    return {
      refusals: [
        {
          cause,
          remedy: `Install it, with at least one server${intent.joining.some(isServer) && !founder ? ' that has etcd' : ''}:\n${commands.shipped('install')}`,
        },
      ],
    };
  }

  const etcd = usesEtcd(view, settings);
  const external = hasExternalDatastore(founder);
  const primary = etcd || external ? (founder.facts?.pointer.primary ?? { since: request.now }) : undefined;
  const pointer = { primary, nodeIp: pinFor(founder, etcd), agentToken: !external && takesAgentToken(founder) };
  const founded = forecastFounded(view, founder, pointer);
  const verdict = withApi(founded, request, (view) =>
    planChanges(view, { ...intentOf(operation, view), keeping: [] }, request),
  );
  if ('refusals' in verdict) return verdict;
  verdict.plan.pointers.joining.set(founder.name, pointer);
  // One that is still trying to join a cluster that is gone would not take up its new files, or would too early.
  const stuck = isRunning(founder.facts?.service) && !isFounding(founder) ? [founder] : [];
  return { plan: { ...verdict.plan, wipe: [...verdict.plan.wipe, ...stuck], found: [founder] } };
}

export function forecastFounded(view: ClusterView, founder: HostView, pointer: Pointer): ClusterView {
  const { settings, facts } = founder;
  const config = wantedConfig(settings, 'server');
  const binary = { path: facts?.binary.path ?? '' };
  const member: HostView = {
    ...founder,
    state: 'member',
    healthy: true,
    facts: facts && { ...facts, pointer, config, binary },
  };
  const hosts = view.hosts.map((host) => (host === founder ? member : host));
  return {
    ...view,
    hosts,
    live: true,
    datastore: hasExternalDatastore(founder) ? 'external' : pointer.primary ? 'etcd' : 'sqlite',
  };
}
