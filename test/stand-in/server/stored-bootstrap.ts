import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { sha256 } from '../config/token.ts';
import { exportBootstrap } from './bootstrap.ts';

// The datastore holds the shared secrets too, sealed with the server password. So a snapshot and a token are a backup.

export const DIFFERENT_TOKEN = 'bootstrap data already found and encrypted with different token';

const PREFIX = '/bootstrap/';
const CIPHER = 'aes-256-gcm';
const keyName = (password) => PREFIX + sha256(password).slice(0, 12);
const cipherKey = (password) => Buffer.from(sha256(`${CIPHER}:${password}`), 'hex');

function seal(password, files) {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, cipherKey(password), nonce);
  const body = Buffer.concat([cipher.update(JSON.stringify(files)), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

function unseal(password, sealed) {
  const cipher = createDecipheriv(CIPHER, cipherKey(password), sealed.subarray(0, 12));
  cipher.setAuthTag(sealed.subarray(12, 28));
  return JSON.parse(Buffer.concat([cipher.update(sealed.subarray(28)), cipher.final()]).toString());
}

/** The datastore's copy of the shared files, if it has one. */
export async function loadBootstrap({ etcd, passwords }) {
  const [stored] = await etcd.list(PREFIX);
  if (!stored) return undefined;
  if (stored.key !== keyName(passwords.server)) throw new Error(DIFFERENT_TOKEN);
  return unseal(passwords.server, stored.value);
}

export async function saveBootstrap(server) {
  const { dir, etcd, passwords } = server;
  const files = exportBootstrap(dir);
  if (JSON.stringify(await loadBootstrap(server)) === JSON.stringify(files)) return;
  await etcd.put(keyName(passwords.server), seal(passwords.server, files));
}
