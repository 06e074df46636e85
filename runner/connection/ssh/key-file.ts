import { readFile } from 'node:fs/promises';
import type { ParsedKey } from 'ssh2';
import { keyType } from './known-hosts.ts';
import { parseKey } from './library.ts';
import type { Terminal } from './terminal.ts';

const PASSPHRASE_TRIES = 3;

function parsed(data: string | Buffer | undefined, passphrase?: string): ParsedKey | undefined {
  const key = data && parseKey(data, passphrase);
  return !key || key instanceof Error ? undefined : key;
}

/** OpenSSH's own format keeps the public key unencrypted, after three strings and a count. */
function embeddedPublicKey(text: string): Buffer | undefined {
  const [, body] = /-BEGIN OPENSSH PRIVATE KEY-+([^-]+)/.exec(text) ?? [];
  const bytes = Buffer.from(body ?? '', 'base64');
  let at = 'openssh-key-v1\0'.length;
  const field = () => {
    const length = at + 4 <= bytes.length ? bytes.readUInt32BE(at) : 0;
    at += 4 + length;
    return bytes.subarray(at - length, at);
  };
  for (let skipped = 0; skipped < 3; skipped++) field();
  at += 4;
  const key = field();
  return key.length > 4 ? key : undefined;
}

/** An IdentityFile. One run reads it once, and asks for its passphrase once. */
export class KeyFile {
  /** Known without the passphrase, except for a PEM key that has no .pub beside it. */
  publicKey: ParsedKey | undefined;
  privateKey: ParsedKey | undefined;
  encrypted = false;
  /** Why it cannot sign, unless an agent holds it or a passphrase opens it. */
  problem = '';
  missing = false;
  private text = '';
  private unlocking: Promise<ParsedKey | undefined> | undefined;

  private constructor(readonly path: string) {}

  static async read(path: string): Promise<KeyFile> {
    const file = new KeyFile(path);
    try {
      file.examine(await readFile(path, 'utf8'));
    } catch (error) {
      file.missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      file.problem = file.missing ? 'does not exist' : `cannot be read (${(error as Error).message})`;
    }
    file.publicKey ??= parsed(await readFile(`${path}.pub`).catch(() => undefined));
    return file;
  }

  unlock(terminal: Terminal, signal: AbortSignal): Promise<ParsedKey | undefined> {
    this.unlocking ??= terminal.alone(signal, async (ask) => {
      this.problem = 'was not unlocked';
      for (let tries = 0; tries < PASSPHRASE_TRIES && !this.privateKey; tries++) {
        const passphrase = await ask(`${tries > 0 ? 'Wrong passphrase. ' : ''}Passphrase for ${this.path}: `, true);
        if (!passphrase) break;
        this.privateKey = parsed(this.text, passphrase);
      }
      this.publicKey = this.privateKey ?? this.publicKey;
      return this.privateKey;
    });
    return this.unlocking;
  }

  private examine(text: string): void {
    this.text = text;
    const key = parseKey(text);
    if (!(key instanceof Error)) {
      this.publicKey = key;
      if (key.isPrivateKey()) this.privateKey = key;
      else this.problem = 'is a public key that no agent holds';
      return;
    }
    const embedded = embeddedPublicKey(text);
    this.publicKey = parsed(embedded);
    if (embedded && keyType(embedded).startsWith('sk-')) this.problem = 'is a FIDO key, which is not supported';
    else if (/no passphrase given/.test(key.message)) {
      this.encrypted = true;
      this.problem = 'needs a passphrase and there is no terminal to ask at (add it to ssh-agent)';
    } else this.problem = `is not a key that Baton can read (${key.message}; add it to ssh-agent)`;
  }
}
