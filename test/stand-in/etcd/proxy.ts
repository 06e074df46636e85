import { loopbackOf } from '../system/addresses.ts';
import { moveAside } from '../system/files.ts';
import { startLoadBalancer } from '../system/load-balancer.ts';
import { log } from '../system/log.ts';
import { repeat } from '../system/wait.ts';
import { peerUrl } from './client.ts';
import { memberName } from './member.ts';

const REFRESH_MS = 30_000;

const clientAddresses = (members) =>
  members
    .filter((member) => !member.isLearner)
    .flatMap(({ clientURLs = [] }) => clientURLs.map((url) => new URL(url).host));

/** A server that was a member until now takes itself out. Each start leaves one more folder behind. */
async function removeSelf({ dir, node, etcd }, members) {
  const name = memberName(dir, node);
  const self = members.find((member) => member.name === name && member.peerURLs.includes(peerUrl(node.address)));
  if (self) await etcd.remove((await etcd.members()).find((member) => member.name === name).ID);
  moveAside(`${dir}/db/etcd`, 'old');
}

/** For a server without etcd: its own port 2379 leads to some member, first of all the one that it joins through. */
export async function startEtcdProxy(server) {
  const { settings, node, peer, etcd } = server;
  const { members } = JSON.parse(await peer.call('/db/info', { as: 'server' }));
  const others = clientAddresses(members.filter(({ peerURLs }) => !peerURLs.includes(peerUrl(node.address))));
  const joined = `${new URL(settings.server).hostname}:2379`;
  const balancer = await startLoadBalancer({
    name: 'k3s-etcd-server-load-balancer',
    folder: `${settings['data-dir']}/server/etc`,
    url: `https://${others.includes(joined) ? joined : (others[0] ?? joined)}`,
    address: loopbackOf(settings),
    port: 2379,
  });
  balancer.learn(others);
  await removeSelf(server, members).catch(() => log.warning('Failed to remove this node from etcd members'));
  repeat(REFRESH_MS, async () => balancer.learn(clientAddresses(await etcd.members())));
  return { flags: etcd.apiServerFlags };
}
