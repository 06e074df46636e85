import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { readIfPresent, write } from '../system/files.ts';
import { log } from '../system/log.ts';
import { repeat } from '../system/wait.ts';

const NAME = 'k3s-agent-load-balancer';
const DIAL_TIMEOUT_MS = 3000;

async function dial(address) {
  const { hostname, port } = new URL(`https://${address}`);
  const socket = connect({ host: hostname, port: Number(port || 443), noDelay: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(DIAL_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/**
 * The loopback port through which an agent reaches whichever server accepts connections. It stays with that one,
 * even if the API behind it is dead.
 */
export async function startLoadBalancer(settings) {
  const cacheFile = `${settings['data-dir']}/agent/etc/${NAME}.json`;
  const cache = JSON.parse(readIfPresent(cacheFile) ?? '{}');
  const configured = new URL(settings.server).host;
  let known = cache.ServerURL === settings.server ? cache.ServerAddresses : [];
  let current = configured;
  const open = new Map();

  function update(addresses) {
    known = addresses;
    write(cacheFile, JSON.stringify({ ServerURL: settings.server, ServerAddresses: known }, null, 2));
    log.info(`Updated load balancer ${NAME} server addresses -> [${known.join(' ')}] [default: ${configured}]`);
  }

  async function dialAny() {
    for (const address of new Set([current, ...known, configured])) {
      const socket = await dial(address).catch(() => undefined);
      if (socket) {
        current = address;
        return socket;
      }
      // A server that lost power closes nothing, and its clients would wait on it for minutes.
      for (const [client, server] of open) if (server === address) client.destroy();
    }
    return undefined;
  }

  const listener = createServer({ noDelay: true }, async (client) => {
    client.on('error', () => client.destroy()).on('close', () => open.delete(client));
    const server = await dialAny();
    if (!server) return client.destroy();
    open.set(client, current);
    pipeline(client, server, client, () => server.destroy());
  });
  await once(listener.listen(Number(settings['lb-server-port']), '127.0.0.1'), 'listening');
  update(known);
  repeat(2000, async () => (await dialAny())?.destroy());

  return {
    url: `https://127.0.0.1:${settings['lb-server-port']}`,
    learn(addresses) {
      if (addresses.length > 0 && String(addresses) !== String(known)) update(addresses);
    },
  };
}
