import { createHash, createPublicKey } from 'node:crypto';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UnreachableError } from '../../source/errors.ts';
import { quote } from '../script.ts';
import { findKeys, formatEntry, judge, type KnownKey, keyType, knownTypesFirst } from './known-hosts.ts';
import { parseKey } from './library.ts';
import type { Settings } from './settings.ts';
import type { Terminal } from './terminal.ts';

/** Ends a handshake so that the user can be asked at leisure; sshd would not wait for a queue of questions. */
export class UnconfirmedKey extends Error {
  constructor(readonly key: Buffer) {
    super('The host key is not known yet.');
  }
}

function describe(key: Buffer): string {
  return `${keyType(key)} SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

function rsaBits(key: Buffer): number | undefined {
  const parsed = keyType(key) === 'ssh-rsa' && parseKey(key);
  if (!parsed || parsed instanceof Error) return undefined;
  return createPublicKey(parsed.getPublicPEM()).asymmetricKeyDetails?.modulusLength;
}

/** Decides whether to trust the key of one host. */
export class HostKeys {
  private readonly name: string;
  private entries: KnownKey[] = [];
  /** Off port 22, ssh also trusts a key that is listed without the port. */
  private portless: KnownKey[] = [];
  private accepted: Buffer | undefined;

  constructor(
    private readonly label: string,
    private readonly settings: Settings,
    private readonly terminal: Terminal,
  ) {
    const { hostName, port } = settings;
    this.name = (settings.get('HostKeyAlias') ?? (port === 22 ? hostName : `[${hostName}]:${port}`)).toLowerCase();
  }

  async load(): Promise<void> {
    const files = ['UserKnownHostsFile', 'GlobalKnownHostsFile'].flatMap((option) => this.settings.files(option));
    const texts = await Promise.all(files.map(async (file) => ({ file, text: await this.read(file) })));
    const find = (name: string) => texts.flatMap(({ file, text }) => findKeys(file, text, name));
    const [, bareName] = /^\[(.*)\]:\d+$/.exec(this.name) ?? [];
    this.entries = find(this.name);
    this.portless = bareName && this.entries.every(({ marker }) => marker) ? find(bareName) : [];
  }

  order(algorithms: readonly string[]): string[] {
    return knownTypesFirst(algorithms, [...this.entries, ...this.portless]);
  }

  /** Throws unless the key is to be trusted. */
  check(key: Buffer): void {
    if (this.accepted?.equals(key)) return;
    const subject = `The host key of ${this.label} (${this.name}, ${describe(key)})`;
    if ((rsaBits(key) ?? Infinity) < (this.settings.number('RequiredRSASize') ?? 1024)) {
      throw new UnreachableError(`${subject} is shorter than RequiredRSASize.`, { remedy: 'Give it a new key.' });
    }
    const verdict = judge([...this.entries, ...this.portless.filter((entry) => entry.key.equals(key))], key);
    if (verdict.kind === 'known') return;
    if (verdict.kind !== 'unknown') {
      const { file, line } = verdict.entry;
      if (verdict.kind === 'revoked') {
        throw new UnreachableError(`${subject} is revoked at ${file}:${line}.`, { remedy: 'Give it a new key.' });
      }
      throw new UnreachableError(`${subject} has changed: it differs from ${file}:${line}.`, {
        remedy: `Someone may be intercepting the connection. If the host was reinstalled, run: ssh-keygen -R ${quote(this.name)} -f ${quote(file)}`,
      });
    }
    const policy = this.settings.get('StrictHostKeyChecking');
    if (policy && verdict.authority) {
      const { file, line } = verdict.authority;
      throw new UnreachableError(`${subject} needs the authority at ${file}:${line}; certificates are not supported.`, {
        remedy: "Add the host's own public key to known_hosts.",
      });
    }
    if (this.accepted) throw new UnreachableError(`${subject} is not the one that was just accepted.`);
    if (!policy || policy === 'accept-new') this.accepted = key;
    else if (policy === 'ask' && this.terminal.canAsk(this.settings)) throw new UnconfirmedKey(key);
    else throw this.unknown(key, 'is not in known_hosts');
  }

  confirm(key: Buffer, signal: AbortSignal): Promise<void> {
    return this.terminal.alone(signal, async (ask) => {
      // An earlier question may have been about the same machine.
      await this.load();
      if (judge(this.entries, key).kind !== 'unknown') return;
      const question = `${this.label} (${this.name}) is not in known_hosts. Its key is ${describe(key)}. Trust it? (yes/no) `;
      if (!/^y(es)?$/i.test((await ask(question, false)).trim())) throw this.unknown(key, 'was not accepted');
      this.accepted = key;
      await this.save();
    });
  }

  /** Records a key that was accepted and is in no file yet. */
  async save(): Promise<void> {
    const [file] = this.settings.files('UserKnownHostsFile');
    const key = this.accepted;
    if (!key || !file || file === '/dev/null') return;
    try {
      const text = await this.read(file);
      if (judge(findKeys(file, text, this.name), key).kind === 'known') return;
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      const entry = formatEntry(this.name, key, Boolean(this.settings.get('HashKnownHosts')));
      await appendFile(file, /[^\n]$/.test(text) ? `\n${entry}` : entry);
      this.terminal.warn(`Added the host key of ${this.label} (${describe(key)}) to ${file}.`);
    } catch (error) {
      this.terminal.warn(`Cannot save the host key of ${this.label}: ${(error as Error).message}`);
    }
  }

  private unknown(key: Buffer, why: string): UnreachableError {
    return new UnreachableError(`The host key of ${this.label} (${this.name}, ${describe(key)}) ${why}.`, {
      remedy:
        'Check the fingerprint and log in once with ssh, or put -o StrictHostKeyChecking=accept-new in ansible_ssh_common_args.',
    });
  }

  /** A file that exists but cannot be read might hold the very line that forbids this key. */
  private read(file: string): Promise<string> {
    return readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return '';
      throw new UnreachableError(`Cannot check the host key of ${this.label} against ${file}: ${error.message}`, {
        remedy: 'Make that file readable.',
      });
    });
  }
}
