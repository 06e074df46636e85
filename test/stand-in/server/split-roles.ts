import { startAgentBalancer } from '../agent/run.ts';
import { trustServer } from '../config/token.ts';
import { localUrl } from '../etcd/client.ts';
import { hostPort } from '../system/addresses.ts';
import { log } from '../system/log.ts';
import { repeat, retry } from '../system/wait.ts';

// A server without an API server finds the others' through a key in etcd.
const PREFIX = 'k3s/';
const ADDRESSES = `${PREFIX}apiaddresses`;

export function checkRoleFlags(settings) {
  if (settings['disable-etcd'] && !settings.server) {
    throw new Error('invalid flag use; --server is required with --disable-etcd');
  }
  const disabled = ['disable-apiserver', 'disable-etcd'].find((flag) => settings[flag]);
  if (disabled && settings['datastore-endpoint']) {
    throw new Error(`invalid flag use; cannot use --${disabled} with --datastore-endpoint`);
  }
}

export async function apiServers({ api, port }) {
  const { endpoints } = await api.get('/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes');
  return endpoints.map(({ addresses }) => hostPort(addresses[0], port));
}

export function publishApiServers(server) {
  let published;
  repeat(2000, async () => {
    const addresses = JSON.stringify(await apiServers(server));
    if (addresses !== published) await server.etcd.put(ADDRESSES, addresses);
    published = addresses;
  });
}

export const forgetApiServers = (etcd) => etcd.put(ADDRESSES, '[]');

/** Resolves once some other server's API answers on this one's `lb-server-port`, which may be never. */
export async function borrowApiServer(server) {
  const { settings, etcd, port, api, passwords } = server;
  const balancer = await startAgentBalancer({ ...settings, server: settings.server || localUrl(settings, port) });
  await retry(1000, () => trustServer(balancer.url, passwords.node), log.error);
  await retry(
    1000,
    async () => {
      const stored = (await etcd.list(PREFIX)).find(({ key }) => key === ADDRESSES);
      const addresses = JSON.parse(stored?.value.toString() ?? '[]');
      if (addresses.length === 0) throw new Error('control-plane node to register apiserver addresses in etcd');
      balancer.learn(addresses);
      await api.ready();
    },
    (message) => log.info(`Waiting for ${message}`),
  );
  repeat(2000, async () => balancer.learn(await apiServers(server)));
}
