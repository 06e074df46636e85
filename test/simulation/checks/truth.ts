import type { Command } from '../harness/command.ts';
import { BACKUP, isListedIn, variablesOf } from '../harness/inventory.ts';
import type { Scene } from '../harness/scene.ts';
import { configOf } from '../model/config.ts';
import { copiesOf, descends, isListed } from '../model/etcd.ts';
import { isReadable } from '../model/network.ts';
import type { Snapshot } from '../model/snapshots.ts';
import type { Cluster, Host } from '../model/world.ts';

/* What is so in the model, and what a command asks for. None of it comes from Baton's own view. */

export const listedHosts = ({ world, listing }: Scene) => world.hosts.filter(({ name }) => isListedIn(listing, name));

export const isChosen = ({ listing }: Scene, { limit }: Command, { name }: Host) =>
  limit ? limit.includes(name) : isListedIn(listing, name);

export const settingsOf = ({ listing }: Scene, { vars }: Command, { name }: Host) => ({
  ...variablesOf(listing, name),
  ...vars,
});

export const isCalledDead = ({ vars }: Command, { name }: Host) => vars.k3s_dead?.split(',').includes(name) === true;

export const converges = ({ playbook }: Command) => playbook === 'site' || playbook === 'one-by-one';

export const leavesServicesAlone = ({ playbook }: Command) => playbook === 'handoff' || playbook === 'backup';

export const isToStop = (scene: Scene, command: Command, host: Host) =>
  converges(command) && isChosen(scene, command, host) && settingsOf(scene, command, host).k3s_state === 'stopped';

export const backedUp = ({ disk }: Scene): Snapshot => JSON.parse(disk[BACKUP]).snapshot;

export function isToLeave(scene: Scene, command: Command, host: Host): boolean {
  const { playbook } = command;
  if (!isChosen(scene, command, host) || leavesServicesAlone(command)) return false;
  if (playbook === 'shrink' || playbook === 'uninstall') return true;
  if (isCalledDead(command, host)) return !(playbook === 'replace' && isReadable(host));
  return converges(command) && settingsOf(scene, command, host).k3s_state === 'uninstalled';
}

export const isToBeReplaced = (scene: Scene, command: Command, host: Host) =>
  command.playbook === 'replace' && isChosen(scene, command, host);

export const holdsInit = (host: Host) => configOf(host)['cluster-init'] === true;

export const clusterOn = ({ data }: Host) => data.wal?.cluster ?? data.sqlite ?? data.external;

export const isCurrentServer = (host: Host) => Boolean(host.data.sqlite ?? host.data.external) || isListed(host);

export const survivingCopies = ({ world }: Scene, cluster: Cluster) =>
  copiesOf(world, cluster).filter(({ power, data }) => power !== 'gone' && !data.tombstone);

/** The one that the operator means: the oldest that has data on a listed host, as it was last reset. */
export function ownCluster(scene: Scene): Cluster | undefined {
  const listed = listedHosts(scene);
  const held = scene.world.clusters.filter((cluster) =>
    survivingCopies(scene, cluster).some((host) => listed.includes(host)),
  );
  const current = held.filter((cluster) => !held.some((later) => descends(later, cluster)));
  return current.find(({ byHand }) => !byHand) ?? current[0];
}

/** Every listed host that knows of the cluster is to leave it. */
export const endsCluster = (scene: Scene, command: Command, cluster: Cluster) =>
  listedHosts(scene).every((host) => isToLeave(scene, command, host) || !copiesOf(scene.world, cluster).includes(host));
