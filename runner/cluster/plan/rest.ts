import { guardStop } from '../guards/quorum.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { isRunning, isServer } from '../view.ts';
import type { Intent, Request } from './request.ts';
import { needsUpgrade } from './upkeep.ts';

/* The values of k3s_state that ask for less than a running node: stopped, downloaded and validated. */

const inState = ({ resting }: Intent, state: string) => resting.filter(({ settings }) => settings.state === state);

export function planRest(intent: Intent, request: Request): { stop: HostView[]; stage: HostView[] } {
  if (request.operation !== 'converge') return { stop: [], stage: [] };
  const lacksBinary = (host: HostView) => host.facts?.binary.sha256 === undefined || needsUpgrade(host, request);
  return {
    stop: inState(intent, 'stopped')
      .filter(({ facts }) => isRunning(facts?.service))
      .sort((a, b) => Number(isServer(a)) - Number(isServer(b))),
    stage: inState(intent, 'downloaded').filter(lacksBinary),
  };
}

export function guardValid({ name, healthy, node, state }: HostView): Refusal | undefined {
  if (healthy && node?.ready) return undefined;
  return {
    cause: `${name} is ${state === 'member' ? 'not healthy' : state}.`,
    remedy: 'baton status says why, and what mends it.',
  };
}

export function restingFindings(view: ClusterView, intent: Intent, request: Request): (Refusal | undefined)[] {
  if (request.operation !== 'converge') return [];
  return [guardStop(view, inState(intent, 'stopped')), ...inState(intent, 'validated').map(guardValid)];
}
