import { readPair } from '../system/certificates.ts';
import { run, toFlags } from '../system/children.ts';
import { read } from '../system/files.ts';
import { requestJson } from '../system/http.ts';
import { tool } from '../system/paths.ts';
import { keyValues } from './key-values.ts';

export const LOCAL_GRPC = 'https://127.0.0.1:2379';
export const LOCAL_GATEWAY = 'https://127.0.0.1:2382';

/** The local member through its JSON gateway, and any member through `etcdctl`. */
export function etcdClient(dir) {
  const tls = `${dir}/tls/etcd`;
  const files = { cacert: `${tls}/server-ca.crt`, cert: `${tls}/client.crt`, key: `${tls}/client.key` };
  const access = { ca: read(files.cacert), ...readPair(`${tls}/client`) };
  const call = (route, json, timeoutMs) => requestJson(`${LOCAL_GATEWAY}/v3/${route}`, { ...access, json, timeoutMs });
  return {
    files,
    ...keyValues(call),
    status: () => call('maintenance/status', {}, 2000),
    members: async () => (await call('cluster/member/list', {}, 2000)).members,
    promote: (ID) => call('cluster/member/promote', { ID }, 10_000),
    move: (ID, url) => call('cluster/member/update', { ID, peerURLs: [url] }, 10_000),
    remove: (ID) => call('cluster/member/remove', { ID }, 60_000),
    etcdctl: (endpoints, args) => run(tool('etcdctl'), [...toFlags({ ...files, endpoints }), ...args]),
  };
}

export const peerUrl = (address) => `https://${address}:2380`;
