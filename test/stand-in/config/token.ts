import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { read } from '../system/files.ts';
import { request } from '../system/http.ts';
import { log, wrap } from '../system/log.ts';

const TOKEN_FILE_WAIT_MS = 4 * 60_000;

export const sha256 = (text) => createHash('sha256').update(text).digest('hex');

export const formatToken = (ca, user, password) => `K10${sha256(ca)}::${user}:${password}`;

export function parseToken(token) {
  if (!token.startsWith('K10')) return { password: token };
  const [, caHash, user, password] = token.match(/^K10(.*?)::([^:]*):(.+)$/s) ?? [];
  if (!password) throw new Error('invalid token format');
  if (caHash && caHash.length !== 64) throw new Error('invalid token CA hash length');
  return { caHash, user, password };
}

/** The value of `token` or `agent-token`. Its `-file` twin wins, and is waited for. */
export async function configuredToken(settings, flag) {
  const path = settings[`${flag}-file`];
  if (!path) return settings[flag];
  const deadline = Date.now() + TOKEN_FILE_WAIT_MS;
  while (!existsSync(path)) {
    if (Date.now() > deadline) throw new Error('Timeout while trying to read the file');
    log.info(`Waiting for file "${path}" to be created\n`);
    await sleep(2000);
  }
  return read(path).trim();
}

/** Fetches a server's CA and holds it against the token. The password is not tried yet. */
export async function trustServer(url, token) {
  if (!url.startsWith('https://')) throw new Error(`only https:// URLs are supported, invalid scheme: ${url}`);
  const { caHash, user, password } = parseToken(token);
  const address = new URL('/cacerts', url).href;
  const ca = await request(address, { rejectUnauthorized: false }).catch(wrap('failed to get CA certs'));
  await request(address, { ca }).catch(wrap('CA cert validation failed'));
  if (caHash && caHash !== sha256(ca)) {
    throw new Error(`token CA hash does not match the Cluster CA certificate hash: ${caHash} != ${sha256(ca)}`);
  }
  return {
    ca,
    call: (path, { as = user || 'node', ...options } = {}) =>
      request(new URL(path, url).href, { ca, auth: `${as}:${password}`, ...options }),
  };
}
