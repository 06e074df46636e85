import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../config/token.ts';
import { log } from '../system/log.ts';
import { exportBootstrap } from './bootstrap.ts';

// The datastore holds the shared secrets too, sealed with the server password. So a snapshot and a token are a backup.

export const DIFFERENT_TOKEN = 'bootstrap data already found and encrypted with different token';

const PREFIX = '/bootstrap/';
const LOCK_SECONDS = 20;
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
export async function loadBootstrap(store, password) {
  const [stored] = await store.list(PREFIX);
  if (!stored) return undefined;
  if (stored.key !== keyName(password)) throw new Error(DIFFERENT_TOKEN);
  return stored.value.length > 0 ? unseal(password, stored.value) : undefined;
}

/** The same where servers may start together. An empty key locks the others out while one makes the files. */
export async function awaitBootstrap(store, password) {
  for (let attempt = 0; attempt < LOCK_SECONDS; attempt++) {
    const files = await loadBootstrap(store, password);
    if (files || (await store.claim(keyName(password)))) return files;
    log.info('Bootstrap key is locked - waiting for data to be populated by another server');
    await sleep(1000);
  }
  return undefined;
}

export async function saveBootstrap(store, { dir, passwords: { server: password } }) {
  const files = exportBootstrap(dir);
  if (JSON.stringify(await loadBootstrap(store, password)) === JSON.stringify(files)) return;
  await store.put(keyName(password), seal(password, files));
}
