import type { Kubernetes } from '../../../runner/cluster/machine.ts';
import type { KubeNode } from '../../../runner/cluster/model.ts';
import { TaskError } from '../../../runner/source/errors.ts';
import { quorumOf } from '../model/etcd.ts';
import { isReady, runControllers, servesApi } from '../model/kubernetes.ts';
import { BEAT, type Cluster, type Node } from '../model/world.ts';
import type { Link, Write } from './link.ts';

export function kubectl({ world, host, read, write }: Link): Kubernetes {
  const ask = <T>(answer: (cluster: Cluster) => T) =>
    read(() => {
      if (!servesApi(world, host)) throw new TaskError('The connection to the server 127.0.0.1:6443 was refused');
      return answer(host.process?.cluster as Cluster);
    });

  const shown = (node: Node): KubeNode => ({
    name: node.name,
    addresses: [node.address],
    ready: isReady(world, node),
    reason: isReady(world, node) ? '' : 'Kubelet stopped posting node status.',
    unschedulable: node.cordoned === true,
    cordonedByBaton: node.cordoned === true,
    labels: node.labels,
    taints: [],
    uninitialized: node.uninitialized === true,
  });

  async function change(verb: Write['verb'], name: string, effect: (node: Node, cluster: Cluster) => void) {
    const cluster = await ask((each) => each);
    const node = cluster.nodes[name];
    if (node) await write({ verb, subject: name, cluster, node }, () => effect(node, cluster));
  }

  return {
    isReady: () => read(() => servesApi(world, host)),
    nodes: () => ask(({ nodes }) => Object.values(nodes).map(shown)),
    node: (name) => ask(({ nodes }) => nodes[name] && shown(nodes[name])),
    heartbeat: (name) => ask(({ nodes }) => nodes[name]?.leaseAt ?? 0),
    localVolumes: () => ask(() => []),
    exhaustedBudgets: () => ask(({ blockingBudget }) => (blockingBudget ? [blockingBudget] : [])),
    setCordon: (name, cordoned) =>
      change(cordoned ? 'cordon' : 'uncordon', name, (node) => {
        node.cordoned = cordoned;
      }),

    relabel: (name, { labels }) =>
      change('relabel', name, (node) => {
        const untouched = node.labels.filter(
          (label) => !labels.some((each) => label.startsWith(each.replace(/=.*|-$/, '='))),
        );
        node.labels = [...untouched, ...labels.filter((label) => !label.endsWith('-'))];
      }),

    async drain(name) {
      const obstacle = await ask(({ nodes, blockingBudget }) => {
        if (!nodes[name]?.hasPods) return undefined;
        if (blockingBudget) return "Cannot evict pod as it would violate the pod's disruption budget.";
        return world.now - nodes[name].heardAt > BEAT ? 'a pod is still terminating' : undefined;
      });
      if (!obstacle)
        await change('drain', name, (node) => {
          node.hasPods = false;
        });
      return obstacle;
    },

    deleteNode: (name) =>
      change('delete node', name, (node, cluster) => {
        node.deleting = true;
        runControllers(world, cluster, quorumOf(world, cluster));
      }),

    async deleteNodePassword(name) {
      const cluster = await ask((each) => each);
      if (!cluster.nodePasswords[name]) return;
      await write(
        { verb: 'delete password', subject: name, cluster, node: cluster.nodes[name] },
        () => void delete cluster.nodePasswords[name],
      );
    },

    async releaseLocks(names) {
      const cluster = await ask((each) => each);
      const holder = cluster.controllerLock?.holder;
      if (!holder || !names.includes(holder)) return;
      await write({ verb: 'release locks', subject: holder, cluster }, () => {
        cluster.controllerLock = undefined;
      });
    },
  };
}
