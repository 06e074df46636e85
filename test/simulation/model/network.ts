import { lacksApi } from './config.ts';
import { type Host, has, VIP, type World } from './world.ts';

export const connects = (from: Host, to: Host) =>
  from.power === 'on' && to.power === 'on' && (from === to || (from.link !== 'cut' && to.link !== 'cut'));

export const peers = (a: Host, b: Host) =>
  connects(a, b) && (a === b || !(has(a, 'peer port blocked') || has(b, 'peer port blocked')));

export const answersSsh = (host: Host) => host.power === 'on' && host.link === 'up';

export const isReadable = (host: Host) => answersSsh(host) && !has(host, 'no sudo');

/** The server that answers on port 6443 at an address. Behind a virtual one is the first one that is up. */
export function serverAt(world: World, from: Host, address: string | undefined): Host | undefined {
  const answers = (host: Host) =>
    host.process?.role === 'server' && host.process.notified && connects(from, host) && host !== from;
  const owner = world.hosts.find((host) => host.address === address);
  if (owner || !address) return owner && answers(owner) ? owner : undefined;
  const isBehind = ({ process, data }: Host) =>
    !data.tombstone && !lacksApi(process?.config) && (address === VIP || process?.cluster?.announced === address);
  const balanced = world.hosts.filter((host) => answers(host) && isBehind(host));
  return balanced.find((host) => !host.process?.cluster?.byHand) ?? balanced[0];
}
