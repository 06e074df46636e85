import { isAbandoned } from '../guards/quorum.ts';
import type { ClusterView, KubeNode, Member } from '../model.ts';
import { nodeNameOf } from '../view.ts';
import type { Evidence, Finding } from './model.ts';
import { notice, problem } from './remedies.ts';

/** A Node, an etcd member or both, that no host of the inventory accounts for. */
export interface Stranger {
  name: string;
  address: string | undefined;
  member?: Member | undefined;
  node?: KubeNode | undefined;
}

export function strangersIn({ hosts, members, nodes }: ClusterView): Stranger[] {
  const claimed = new Set(hosts.flatMap(({ member, node }) => [member, node]));
  const free = new Map(nodes.filter((node) => !claimed.has(node)).map((node) => [node.name, node]));
  const servers = members
    .filter((member) => !claimed.has(member))
    .map((member): Stranger => {
      const name = nodeNameOf(member) || member.address;
      const node = free.get(name);
      free.delete(name);
      return { name, address: member.address, member, node };
    });
  return [...servers, ...Array.from(free.values(), (node) => ({ name: node.name, address: node.addresses[0], node }))];
}

/** Baton removes only what the inventory names, so each way out starts there. */
export function strangerFindings({ view, commands }: Evidence): Finding[] {
  return strangersIn(view).map((stranger) => {
    const { name, address, member, node } = stranger;
    const entry = `Add ${name} to the inventory${address && address !== name ? ` with ansible_host: ${address}` : ''}.`;
    if (node?.ready || !view.live) {
      return notice('stranger', [stranger], `${name} is in the cluster, but not in the inventory.`, { remedy: entry });
    }
    const removal = {
      remedy: `${entry} Then, if the machine is gone for good:`,
      command: commands.shipped('shrink', [name], { k3s_dead: name }),
    };
    if (node)
      return problem('stranger', [stranger], `The Node ${name} is not Ready, and not in the inventory.`, removal);
    if (member && isAbandoned(member)) {
      const remedy = `Baton removes it when the next server joins. To be rid of it now: ${removal.remedy}`;
      const cause = `A failed join from ${name} left a nameless learner in etcd.`;
      return problem('nameless-learner', [stranger], cause, { ...removal, remedy });
    }
    return problem(
      'member-without-node',
      [stranger],
      `The etcd member ${member?.name} has no Node and no host.`,
      removal,
    );
  });
}
