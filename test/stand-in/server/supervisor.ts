import { once } from 'node:events';
import { createServer } from 'node:https';
import { loopbackOf } from '../system/addresses.ts';
import { readPair } from '../system/certificates.ts';
import { read } from '../system/files.ts';
import { httpError } from '../system/http.ts';
import { log } from '../system/log.ts';
import { apiProxy, clientOf, sendError } from './api-proxy.ts';
import { supervisorRoutes } from './routes.ts';

const NO_API = {
  forward: (_request, response) => sendError(response, 503, 'apiserver disabled'),
  tunnel: (_request, socket) => socket.destroy(),
};

function mayCall(audience, request, passwords) {
  const is = (user) =>
    request.headers.authorization === `Basic ${Buffer.from(`${user}:${passwords[user]}`).toString('base64')}`;
  if (audience === 'anyone' || is('server')) return true;
  if (audience === 'local') return /^(::1|(::ffff:)?127\.0\.0\.1)$/.test(request.socket.remoteAddress);
  return audience === 'node' && (is('node') || clientOf(request)?.groups.includes('system:nodes'));
}

/** The one port that serves both the supervisor's own paths and the Kubernetes API. */
export async function startSupervisor(server) {
  const routes = supervisorRoutes(server);
  const proxy = server.settings['disable-apiserver'] ? NO_API : apiProxy(server);

  async function serve(request, response) {
    const route = routes[request.url.split('?')[0]];
    if (!route) return proxy.forward(request, response);
    const [audience, answer] = route;
    try {
      if (!mayCall(audience, request, server.passwords)) throw httpError(401, 'not authorized');
      const body = await answer(request);
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    } catch (error) {
      const status = error.status ?? 500;
      if (status !== 503)
        log.error(`Sending HTTP ${status} response to ${request.socket.remoteAddress}: ${error.message}`);
      sendError(response, status, error.message);
    }
  }

  const listener = createServer({
    ...readPair(`${server.dir}/tls/serving-kube-apiserver`),
    ca: read(`${server.dir}/tls/client-ca.crt`),
    requestCert: true,
    rejectUnauthorized: false,
    keepAliveTimeout: 0,
  });
  listener.on('request', serve).on('upgrade', proxy.tunnel);
  const address = server.settings['bind-address'] || (loopbackOf(server.settings) === '::1' ? '::' : '0.0.0.0');
  await once(listener.listen(server.port, address), 'listening').catch((error) => {
    const reason = error.code === 'EADDRINUSE' ? 'address already in use' : error.message;
    throw new Error(`starting kubernetes: preparing server: listen tcp :${server.port}: bind: ${reason}`);
  });
}
