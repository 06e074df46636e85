import { existsSync } from 'node:fs';
import { NODE_PASSWORD_FILE, nodeIdentity, nodePassword } from '../config/identity.ts';
import { configuredToken, trustServer } from '../config/token.ts';
import { readPair } from '../system/certificates.ts';
import { notifyReady } from '../system/children.ts';
import { write } from '../system/files.ts';
import { startLoadBalancer } from '../system/load-balancer.ts';
import { log, wrap } from '../system/log.ts';
import { repeat, retry } from '../system/wait.ts';
import { startContainerd } from './containerd.ts';
import { startKubelet } from './kubelet.ts';

const PASSWORD_REJECTED = `Node password rejected, duplicate hostname or contents of '${NODE_PASSWORD_FILE}' may not match server node-passwd entry, try enabling a unique node name with the --with-node-id flag`;

export const startAgentBalancer = (settings) =>
  startLoadBalancer({
    name: 'k3s-agent-load-balancer',
    folder: `${settings['data-dir']}/agent/etc`,
    url: settings.server,
    address: '127.0.0.1',
    port: Number(settings['lb-server-port']),
  });

async function askToJoin(server, dir, node, credentials) {
  const config = await server
    .call('/v1-k3s/config', credentials)
    .catch(wrap('failed to retrieve configuration from server'));
  write(`${dir}/server-ca.crt`, server.ca);
  const certificates = await server
    .call('/v1-k3s/client-kubelet.crt', { ...credentials, json: { ...node, password: nodePassword() } })
    .catch((error) => {
      throw new Error(`${dir}/serving-kubelet.crt: ${error.status === 403 ? PASSWORD_REJECTED : error.message}`);
    });
  return { cluster: JSON.parse(config), certificates: JSON.parse(certificates) };
}

/** An agent that cannot get in never gives up and never notifies. */
export async function runAgent(settings) {
  const dir = `${settings['data-dir']}/agent`;
  const token = (await configuredToken(settings, 'token')) ?? '';
  const credentials = existsSync(`${dir}/client-kubelet.crt`) ? readPair(`${dir}/client-kubelet`) : undefined;
  if (!token && !credentials) throw new Error('--token is required');
  if (!settings.server) throw new Error('--server is required');
  log.info(`Starting k3s agent ${process.env.STAND_IN_VERSION} (stand-in)`);

  const node = nodeIdentity(settings);
  const balancer = await startAgentBalancer(settings);
  const server = await retry(
    1000,
    () => trustServer(balancer.url, token),
    (message) => log.error(`Failed to validate connection to cluster at ${settings.server}: ${message}`),
  );
  const { cluster, certificates } = await retry(
    1000,
    () => askToJoin(server, dir, node, credentials),
    (message) => log.info(`Waiting to retrieve agent configuration; server is not ready: ${message}`),
  );
  repeat(2000, async () => balancer.learn(JSON.parse(await server.call('/v1-k3s/apiservers', certificates.client))));
  await startContainerd(settings, cluster);
  const kubelet = await startKubelet({ settings, node, url: balancer.url, ca: server.ca, certificates, cluster });
  await kubelet.initialized;
  log.info('k3s agent is up and running');
  await notifyReady();
}
