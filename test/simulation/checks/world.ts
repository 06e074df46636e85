import { type Scene, violation } from '../harness/scene.ts';
import type { Cluster } from '../model/world.ts';
import { survivingCopies } from './truth.ts';

const judged = new WeakSet<Cluster>();

/** After every beat and every write: a server that Baton set up never founds a rival to the cluster that it served. */
export function checkWorld(scene: Scene): void {
  for (const cluster of scene.world.clusters) {
    if (!cluster.splitFrom || cluster.byHand || judged.has(cluster)) continue;
    judged.add(cluster);
    const [left] = survivingCopies(scene, cluster.splitFrom);
    if (left) violation(`A server has founded a second cluster by itself, while ${left.name} holds the first.`);
  }
}
