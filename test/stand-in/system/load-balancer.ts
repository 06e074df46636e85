import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { hostPort } from './addresses.ts';
import { readIfPresent, write } from './files.ts';
import { log } from './log.ts';
import { repeat } from './wait.ts';

const DIAL_TIMEOUT_MS = 3000;

async function dial(address) {
  const { hostname, port } = new URL(`https://${address}`);
  const socket = connect({ host: hostname.replace(/[[\]]/g, ''), port: Number(port || 443), noDelay: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(DIAL_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/**
 * A loopback port that leads to whichever server accepts connections. It stays with that one, even if the service
 * behind it is dead. `url` is the last resort once other addresses are known.
 */
export async function startLoadBalancer({ name, folder, url, address, port }) {
  const cacheFile = `${folder}/${name}.json`;
  const cache = JSON.parse(readIfPresent(cacheFile) ?? '{}');
  const configured = new URL(url).host;
  let known = cache.ServerURL === url ? cache.ServerAddresses : [];
  let current = configured;
  const open = new Map();

  function update(addresses) {
    known = addresses;
    write(cacheFile, JSON.stringify({ ServerURL: url, ServerAddresses: known }, null, 2));
    log.info(`Updated load balancer ${name} server addresses -> [${known.join(' ')}] [default: ${configured}]`);
  }

  function hangUp(on) {
    for (const [client, server] of open) if (on(server)) client.destroy();
  }

  async function dialAny() {
    for (const server of new Set([...known.filter((each) => each === current), ...known, configured])) {
      const socket = await dial(server).catch(() => undefined);
      if (socket) {
        current = server;
        hangUp((other) => other !== server && !known.includes(other));
        return socket;
      }
      // A server that lost power closes nothing, and its clients would wait on it for minutes.
      hangUp((other) => other === server);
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
  await once(listener.listen(port, address), 'listening');
  update(known);
  repeat(2000, async () => (await dialAny())?.destroy());

  return {
    url: `https://${hostPort(address, port)}`,
    learn(addresses) {
      if (addresses.length > 0 && String(addresses) !== String(known)) update(addresses);
    },
  };
}
