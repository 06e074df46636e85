import type { JsonObject } from '../../source/value.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import type { Commands } from '../plan/request.ts';
import { disables, hasApi, onlyPartIn } from '../split-roles.ts';
import { guardAllAnswered } from './founding.ts';
import { endCommand } from './quorum.ts';

export function guardSplitConfig({ name }: HostView, config: JsonObject): Refusal | undefined {
  const both = disables(config, 'etcd') && disables(config, 'apiserver');
  if (!both && !(onlyPartIn(config) && 'datastore-endpoint' in config)) return undefined;
  return {
    cause: both
      ? `${name} has both disable-etcd and disable-apiserver, which leaves nothing of a server.`
      : `${name} has an external datastore, and only embedded etcd can be split from the control plane.`,
    remedy: `Take disable-etcd ${both ? 'or' : 'and'} disable-apiserver out of its k3s_server.`,
  };
}

/** `others` are the hosts that serve by the time it leaves. */
export function guardLastApi(leaver: HostView, others: readonly HostView[], commands: Commands): Refusal | undefined {
  if (!leaver.healthy || !hasApi(leaver) || others.some(hasApi)) return undefined;
  return {
    cause: `${leaver.name} runs the last API server.`,
    remedy: `Add or mend another server first, one with the control plane. To end the whole cluster instead:\n${endCommand(commands)}`,
  };
}

/** Through a control plane the cluster answers, though no host that was read holds its data. */
export function guardDatastoreSeen(view: ClusterView): Refusal | undefined {
  if (!view.live || view.datastore) return undefined;
  const known = new Set(view.hosts.map(({ nodeName }) => nodeName));
  const unlisted = view.nodes.flatMap(({ name }) => (known.has(name) ? [] : name));
  return (
    guardAllAnswered(view) ?? {
      cause: 'The cluster answers, but no server in the inventory holds its data.',
      remedy: `Add ${unlisted.join(', ') || 'its etcd servers'} to the inventory, even if a machine is gone, and run this again.`,
    }
  );
}
