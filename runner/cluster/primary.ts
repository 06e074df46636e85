import type { ClusterView, HostView } from './model.ts';
import { hasDatastore } from './split-roles.ts';
import { belongs, isAddressOf } from './view.ts';

/**
 * The holder of `cluster-init`. If no member is seen to hold it, the server that the others join: that one may be
 * unreachable, or reimaged.
 */
export function primaryOf({ hosts }: ClusterView): HostView | undefined {
  const members = hosts.filter((host) => hasDatastore(host) && host.state === 'member');
  const [holder] = members
    .filter(({ facts }) => facts?.pointer.primary)
    .sort((a, b) => (b.facts?.pointer.primary?.since ?? 0) - (a.facts?.pointer.primary?.since ?? 0));
  if (holder) return holder;

  const unseen = hosts.filter(({ member, state }) => member && state !== 'member');
  const joiners = (server: HostView) =>
    hosts.filter(({ state, facts }) => state === 'member' && isAddressOf(server, facts?.pointer.server)).length;
  return (unseen.length > 0 ? unseen : members).toSorted(
    (a, b) => joiners(b) - joiners(a) || Number(belongs(b)) - Number(belongs(a)),
  )[0];
}
