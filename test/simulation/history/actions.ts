import type { JsonObject } from '../../../runner/source/value.ts';
import { clusterOn, converges, listedHosts, ownCluster, survivingCopies } from '../checks/truth.ts';
import type { Command } from '../harness/command.ts';
import type { Scene } from '../harness/scene.ts';
import { isListed } from '../model/etcd.ts';
import { isReadable } from '../model/network.ts';
import { powerOn } from '../model/systemd.ts';
import type { Flaw, Host } from '../model/world.ts';
import { list, unlist } from './edits.ts';

/* What an operator can do about a refusal. */

export interface Finding {
  scene: Scene;
  /** The command that was refused. A remedy may change it. */
  command: Command;
  cause: string;
  remedy: string;
  /** The hosts that the cause names, and the command that the remedy prints. */
  named: Host[];
  printed: Command | undefined;
  /** The operator has been told this before. */
  again: boolean;
}

/** A command to run first; `give up` where the remedy says that what was asked cannot be had. */
export type Response = Command | 'give up' | undefined;

export const hostsIn = ({ world }: Scene, text: string) => {
  const words = new Set(
    text
      .replace(/\b[Aa] [a-z]{4,}/g, (phrase) =>
        / (answers|lacks|cannot|could|would|runs|still|back|first|another|reachable)$/.test(phrase) ? phrase : '',
      )
      .split(/\.(?!\d)|[^\w.-]+/),
  );
  return world.hosts.filter(({ name, address }) => words.has(name) || words.has(address.replace('10.0.1.', '10.0.0.')));
};

/** False if none of them can be brought back. */
export function bringBack({ world }: Scene, hosts: readonly Host[]): boolean {
  const absent = hosts.filter((host) => host.power !== 'gone' && !isReadable(host));
  for (const host of absent) {
    host.link = 'up';
    host.flaws = host.flaws.filter((flaw) => flaw !== 'no sudo');
    powerOn(world, host);
  }
  return absent.length > 0;
}

export const mend =
  (...flaws: Flaw[]) =>
  ({ named }: Finding) => {
    for (const host of named) host.flaws = host.flaws.filter((flaw) => !flaws.includes(flaw));
  };

export const allVariables = ({ listing }: Scene) => [listing.vars, ...listing.hosts.map(({ vars }) => vars)];

export const unset =
  (name: string, key?: string) =>
  ({ scene }: Pick<Finding, 'scene'>) => {
    for (const vars of allVariables(scene)) {
      if (!key) delete vars[name];
      else if (vars[name])
        vars[name] = Object.fromEntries(Object.entries(vars[name] as JsonObject).filter(([each]) => each !== key));
    }
  };

export function spare({ command, named }: Finding): void {
  const dead = command.vars.k3s_dead.split(',').filter((name) => name !== named[0].name);
  if (dead.length > 0) command.vars.k3s_dead = dead.join();
  else delete command.vars.k3s_dead;
}

/** Baton's choice of the rival is a suggestion, and the operator knows which cluster is theirs. */
export function discardRival({ scene, printed, remedy }: Finding): Response {
  const own = ownCluster(scene);
  const copies = own ? survivingCopies(scene, own) : [];
  if (!own || !copies.some(({ name }) => printed?.limit?.includes(name))) return printed;
  for (const { name } of hostsIn(scene, /instead, add (.*) to the inventory/.exec(remedy)?.[1] ?? ''))
    list(scene, name);
  const foreign = (host: Host) => {
    const ca = host.data.serverCa ?? host.data.agentCa;
    return (ca && ca !== own.ca) || (clusterOn(host) && clusterOn(host) !== own);
  };
  const limit = listedHosts(scene)
    .filter((host) => isReadable(host) && foreign(host))
    .map(({ name }) => name);
  return printed && { ...printed, limit };
}

/** Without a quorum on either side, nothing on the disks tells a rival that has the same keys and IDs. The operator knows. */
export function nameSurvivor(scene: Scene, command: Command): void {
  const own = ownCluster(scene);
  const holders = listedHosts(scene).filter((host) => isReadable(host) && host.data.wal?.cluster.id === own?.id);
  const survivor = holders.find((host) => clusterOn(host) === own && isListed(host) && !host.data.wal?.member.learner);
  if (survivor && holders.some((host) => clusterOn(host)?.byHand !== own?.byHand))
    command.vars.k3s_handoff = survivor.name;
}

export function listAll({ scene }: Finding): boolean {
  const { unlisted } = scene;
  for (const { name } of unlisted) list(scene, name);
  return unlisted.length > 0;
}

export function dropTheGone(scene: Scene, hosts: readonly Host[]): Response {
  const before = scene.listing.hosts.length;
  for (const { name, power } of hosts) if (power === 'gone') unlist(scene, name);
  // Nobody lists them again.
  scene.unlisted = scene.unlisted.filter(
    ({ name }) => !hosts.some((host) => host.name === name && host.power === 'gone'),
  );
  return scene.listing.hosts.length === before ? 'give up' : undefined;
}

export function endIfAsked({ command, printed }: Finding): Response {
  return converges(command) || command.playbook === 'shrink' || command.playbook === 'uninstall' ? printed : 'give up';
}
