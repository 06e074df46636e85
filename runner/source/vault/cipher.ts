/**
 * Ansible Vault's formats 1.1 and 1.2: a header line, then the hex of three hex lines (salt, HMAC and ciphertext).
 * PBKDF2 stretches the password into the key and counter of AES-256-CTR and the key of HMAC-SHA-256.
 */
import { createCipheriv, createHmac, pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto';
import { InputError } from '../errors.ts';

const VAULT_MARK = '$ANSIBLE_VAULT;';
/** The ID of a password that was given none. Format 1.1 stands for it. */
export const DEFAULT_ID = 'default';

const BLOCK_BYTES = 16;
const LINE_CHARACTERS = 80;

type Password = string | Buffer;

/** Stretching is slow on purpose, and a lookup may open one file for every host. */
const stretched = new Map<string, Buffer>();

/** An editor may have put a BOM or blank space before the header. */
export function isVault(content: Buffer | string): boolean {
  const start = typeof content === 'string' ? content.slice(0, 64) : content.toString('utf8', 0, 64);
  return start.trimStart().startsWith(VAULT_MARK);
}

export function vaultIdOf(vault: string): string {
  return headerOf(vault).id;
}

export function encrypt(plain: Buffer, password: Password, options: { id?: string; salt?: Buffer } = {}): string {
  const { id = DEFAULT_ID, salt = randomBytes(32) } = options;
  const { transform, sign } = keysOf(password, salt);
  // Counter mode needs no padding, but the format has it.
  const padding = BLOCK_BYTES - (plain.length % BLOCK_BYTES);
  const sealed = transform(Buffer.concat([plain, Buffer.alloc(padding, padding)]));
  const body = Buffer.from([salt, sign(sealed), sealed].map((part) => part.toString('hex')).join('\n')).toString('hex');
  const lines = [VAULT_MARK + (id && id !== DEFAULT_ID ? `1.2;AES256;${id}` : '1.1;AES256')];
  for (let at = 0; at < body.length; at += LINE_CHARACTERS) lines.push(body.slice(at, at + LINE_CHARACTERS));
  return `${lines.join('\n')}\n`;
}

/** Undefined if the password is wrong or the ciphertext was altered, which cannot be told apart. */
export function decrypt(vault: string, password: Password): Buffer | undefined {
  const parts = fromHex(headerOf(vault).body.replace(/\s+/g, '')).toString('latin1').split('\n');
  const [salt, signature, sealed] = parts.map(fromHex);
  if (!salt || signature?.length !== 32 || !sealed?.length || sealed.length % BLOCK_BYTES || parts.length > 3) {
    throw damaged();
  }
  const { transform, sign } = keysOf(password, salt);
  if (!timingSafeEqual(sign(sealed), signature)) return undefined;
  const padded = transform(sealed);
  return padded.subarray(0, -(padded.at(-1) ?? 0));
}

function keysOf(password: Password, salt: Buffer) {
  const name = `${salt.toString('hex')} ${Buffer.from(password).toString('hex')}`;
  const keys = stretched.get(name) ?? pbkdf2Sync(password, salt, 10_000, 80, 'sha256');
  stretched.set(name, keys);
  return {
    /** Counter mode is its own inverse. */
    transform: (bytes: Buffer) => createCipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64)).update(bytes),
    sign: (bytes: Buffer) => createHmac('sha256', keys.subarray(32, 64)).update(bytes).digest(),
  };
}

function headerOf(vault: string): { id: string; body: string } {
  const [header = '', cipher, id = DEFAULT_ID] = /^\s*\$ANSIBLE_VAULT;1\.[12];(\w+)(?:;(.*))?/.exec(vault) ?? [];
  if (cipher === 'AES256') return { id: id.trim(), body: vault.slice(header.length) };
  throw new InputError('This is not a vault of format 1.1 or 1.2.', {
    remedy: `Its first line must be ${VAULT_MARK}1.1;AES256 or ${VAULT_MARK}1.2;AES256;ID.`,
  });
}

function fromHex(text: string): Buffer {
  const bytes = Buffer.from(text, 'hex');
  if (bytes.length * 2 !== text.length) throw damaged();
  return bytes;
}

function damaged(): InputError {
  return new InputError('This vault is damaged: it is cut short, or holds more than hex digits.', {
    remedy: 'Look for a merge conflict or a missing line, or restore it from version control.',
  });
}
