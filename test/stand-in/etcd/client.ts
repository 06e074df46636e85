import { hostPort, loopbackOf } from '../system/addresses.ts';
import { readPair } from '../system/certificates.ts';
import { run, toFlags } from '../system/children.ts';
import { read } from '../system/files.ts';
import { requestJson } from '../system/http.ts';
import { tool } from '../system/paths.ts';
import { keyValues } from './key-values.ts';

export const peerUrl = (address) => `https://${hostPort(address, 2380)}`;

export const localUrl = (settings, port) => `https://${hostPort(loopbackOf(settings), port)}`;

/** A member of this server's own has a JSON gateway. */
function throughGateway(url, access) {
  const call = (route, json, timeoutMs) => requestJson(`${url}/v3/${route}`, { ...access, json, timeoutMs });
  return {
    ...keyValues(call),
    status: () => call('maintenance/status', {}, 2000),
    members: async () => (await call('cluster/member/list', {}, 2000)).members,
    promote: (ID) => call('cluster/member/promote', { ID }, 10_000),
    move: (ID, url) => call('cluster/member/update', { ID, peerURLs: [url] }, 10_000),
    remove: (ID) => call('cluster/member/remove', { ID }, 60_000),
  };
}

/** The proxy of a server without etcd passes on gRPC only. */
const throughProxy = (etcdctl) => ({
  put: (key, value) => etcdctl(['put', key, value]),
  members: async () =>
    JSON.parse((await etcdctl(['member', 'list', '-w=json'])).replace(/"ID":(\d+)/g, '"ID":"$1"')).members,
  remove: (ID) => etcdctl(['member', 'remove', BigInt(ID).toString(16), '--command-timeout=60s']),
});

export function etcdClient(dir, settings) {
  const tls = `${dir}/tls/etcd`;
  const [cacert, cert, key] = [`${tls}/server-ca.crt`, `${tls}/client.crt`, `${tls}/client.key`];
  const local = localUrl(settings, 2379);
  const etcdctl = (args, endpoints = [local]) =>
    run(tool('etcdctl'), [...toFlags({ cacert, cert, key, endpoints }), ...args]);
  return {
    etcdctl,
    apiServerFlags: { 'etcd-servers': local, 'etcd-cafile': cacert, 'etcd-certfile': cert, 'etcd-keyfile': key },
    ...(settings['disable-etcd']
      ? throughProxy(etcdctl)
      : throughGateway(localUrl(settings, 2382), { ca: read(cacert), ...readPair(`${tls}/client`) })),
  };
}
