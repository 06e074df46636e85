import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';

/** Node's error codes in the words of Go, which is what k3s logs. */
function goReason(error, { host }) {
  const reasons = {
    ECONNREFUSED: `dial tcp ${host}: connect: connection refused`,
    EHOSTUNREACH: `dial tcp ${host}: connect: no route to host`,
    ENETUNREACH: `dial tcp ${host}: connect: network is unreachable`,
    ECONNRESET: `read tcp ${host}: read: connection reset by peer`,
    ABORT_ERR: 'context deadline exceeded (Client.Timeout exceeded while awaiting headers)',
    ERR_TLS_CERT_ALTNAME_INVALID: `tls: failed to verify certificate: x509: certificate is not valid for ${host}`,
  };
  return reasons[error.code] ?? error.message;
}

/** Returns the body of a successful answer. Any other is an error that has the `status`. */
export async function request(url, { json = undefined, timeoutMs = 10_000, ...options } = {}) {
  const target = new URL(url);
  const method = options.method ?? (json ? 'POST' : 'GET');
  let response;
  let body;
  try {
    response = await new Promise((resolve, reject) => {
      (target.protocol === 'https:' ? https : http)
        .request(target, { ...options, method, signal: AbortSignal.timeout(timeoutMs) }, resolve)
        .on('error', reject)
        .end(json && JSON.stringify(json));
    });
    body = await text(response);
  } catch (error) {
    throw new Error(`${method[0]}${method.slice(1).toLowerCase()} "${url}": ${goReason(error, target)}`);
  }
  if (response.statusCode < 300) return body;
  const message = body.startsWith('{') && JSON.parse(body).message;
  throw httpError(response.statusCode, message || `${url}: ${response.statusCode} ${response.statusMessage}`);
}

export const requestJson = async (url, options) => JSON.parse(await request(url, options));

export const httpError = (status, message) => Object.assign(new Error(message), { status });

/** For `catch`: a 404 gives undefined. */
export function ignoreNotFound(error) {
  if (error.status !== 404) throw error;
}
