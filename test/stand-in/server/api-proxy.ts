import { Agent, request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { connect } from 'node:tls';
import { readPair } from '../system/certificates.ts';

const ignore = () => {};

/** The user named by a valid client certificate. */
export function clientOf({ socket }) {
  const subject = socket.authorized && socket.getPeerCertificate().subject;
  return subject ? { user: subject.CN, groups: [subject.O ?? []].flat() } : undefined;
}

export function sendError(response, code, message) {
  response.writeHead(code, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ kind: 'Status', apiVersion: 'v1', status: 'Failure', message, code }));
}

/** TLS ends at the supervisor, so it vouches for its client in headers that only it may set. */
function vouchedHeaders(request) {
  const passed = Object.entries(request.headersDistinct).filter(([name]) => !/^(x-remote-|host$)/.test(name));
  const client = clientOf(request);
  const identity = client && { 'x-remote-user': [client.user], 'x-remote-group': client.groups };
  return { ...Object.fromEntries(passed), ...identity };
}

/** Passes requests to the API server, which listens on loopback one port up. */
export function apiProxy({ dir, ca, port }) {
  const upstream = { host: '127.0.0.1', port: port + 1, ca, ...readPair(`${dir}/tls/client-auth-proxy`) };
  const agent = new Agent({ ...upstream, keepAlive: true });

  function forward(request, response) {
    const target = { agent, host: upstream.host, port: upstream.port, method: request.method, path: request.url };
    const outgoing = httpsRequest({ ...target, headers: vouchedHeaders(request) }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, response, ignore);
    });
    outgoing.on('error', () => (response.headersSent ? response.destroy() : sendError(response, 503, 'starting')));
    response.on('close', () => response.writableFinished || outgoing.destroy());
    request.pipe(outgoing);
  }

  /** For `kubectl exec` and its kin. */
  function tunnel(request, socket, head) {
    const headers = Object.entries({ host: [upstream.host], ...vouchedHeaders(request) });
    const lines = headers.flatMap(([name, values]) => values.map((value) => `${name}: ${value}\r\n`));
    const outgoing = connect(upstream);
    outgoing.write(`${request.method} ${request.url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    outgoing.write(head);
    pipeline(socket, outgoing, socket, ignore);
  }

  return { forward, tunnel };
}
