import { remedyForStrangers, strangersIn } from '../guards/quorum.ts';
import type { ClusterView, HostView } from '../model.ts';
import { isOutside, isServer, nodeNameOf } from '../view.ts';
import type { Intent } from './request.ts';
import { idle, judge, type Verdict } from './verdict.ts';

export function endsCluster(view: ClusterView, { leaving, joining, keeping }: Intent): boolean {
  const holders = view.hosts.filter((host) => host.state !== 'empty' && !isOutside(view, host));
  if (joining.length + keeping.length > 0) return false;
  if (!leaving.some(({ state }) => state !== 'empty' && state !== 'unknown')) return false;
  const mayHoldData = (host: HostView) => isServer(host) && !host.facts && !host.settings.dead;
  const orphaned = view.datastore === undefined && !holders.some(mayHoldData);
  return orphaned || holders.every((host) => leaving.includes(host));
}

export function planEnd(view: ClusterView, intent: Intent): Verdict {
  const wipe = intent.leaving.filter(({ facts }) => facts);
  const strangers = strangersIn(view).map(nodeNameOf);
  const partial = {
    cause: `The cluster has servers that are not in the inventory: ${strangers.join(', ')}.`,
    remedy: remedyForStrangers(view, strangersIn(view)),
  };
  return judge({ ...idle(view, intent), wipe, destroys: true, ends: true }, [
    strangers.length > 0 ? partial : undefined,
  ]);
}
