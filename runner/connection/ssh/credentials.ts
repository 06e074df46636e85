import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { AnyAuthMethod, ParsedKey } from 'ssh2';
import { UnreachableError } from '../../source/errors.ts';
import { Agent, OneKey, type Sign } from './agent.ts';
import type { KeyFile } from './key-file.ts';
import type { Settings } from './settings.ts';

const DEFAULT_KEY_NAME = /^id_(rsa|dsa|xmss|(ecdsa|ed25519)(_sk)?)$/;

/** The methods that the host last said it would take, if it has said. */
type Allowed = readonly string[] | null;
type Attempts = AsyncGenerator<AnyAuthMethod, void, Allowed>;

/** What one login may prove itself with. */
export class Credentials {
  private readonly tried = new Set<string>();
  private readonly notes = new Set<string>();

  constructor(
    private readonly settings: Settings,
    private readonly files: readonly KeyFile[],
    private readonly password: string | undefined,
    /** Absent when there is nobody to ask for a passphrase. */
    private readonly unlock: ((file: KeyFile) => Promise<ParsedKey | undefined>) | undefined,
  ) {}

  /** sshd hangs up after six failures, so what the user named comes before whatever else the agent holds. */
  async *attempts(): Attempts {
    const useKeys = this.permits('publickey', 'PubkeyAuthentication');
    const agent = new Agent(useKeys ? this.settings.agentSocket : undefined);
    if (!(await agent.list())) this.notes.add(`the agent at ${agent.socket} does not answer`);
    const named = useKeys ? this.files : [];
    for (const file of named) yield* this.offerFile(file, agent);
    const passwordJudged = yield* this.offerPassword();
    if (this.settings.get('IdentitiesOnly')) return;
    const others = agent.keys.filter((key) => !named.some(({ publicKey }) => publicKey && sameKey(key, publicKey)));
    for (const key of others) yield this.offer(`agent key ${key.comment || key.type}`, key, agent.signer(key));
    // A host that wants a key and a password takes the password only after the key.
    if (!passwordJudged && others.length > 0) yield* this.offerPassword();
  }

  refusal(label: string, hungUp: boolean): UnreachableError {
    const { settings } = this;
    if (settings.get('CertificateFile') || this.files.some(({ path }) => existsSync(`${path}-cert.pub`))) {
      this.notes.add('SSH certificates are not supported');
    }
    if (settings.get('PKCS11Provider')) this.notes.add('PKCS11Provider works only through ssh-agent');
    const tried = this.tried.size > 0 ? `tried ${[...this.tried].join(', ')}` : 'there is no key or password to try';
    const outcome = hungUp ? 'too many keys were refused' : 'permission denied';
    return new UnreachableError(
      `Cannot log in to ${label} as ${settings.user}: ${[outcome, tried, ...this.notes].join('; ')}.`,
      {
        remedy:
          'Check the user (-u, ansible_user) and name its key (--private-key, ansible_ssh_private_key_file). Certificates and FIDO keys cannot be used, even through an agent.',
      },
    );
  }

  private async *offerFile(file: KeyFile, agent: Agent): Attempts {
    const unlock = file.encrypted ? this.unlock : undefined;
    const key = file.publicKey ?? (await unlock?.(file));
    const note = () => this.notes.add(`${file.path} ${file.problem}`);
    if (key && !file.privateKey && agent.keys.some((held) => sameKey(held, key))) {
      yield this.offer(file.path, key, agent.signer(key));
    } else if (key && (file.privateKey || unlock)) {
      yield this.offer(file.path, key, async (data, { hash }) => {
        const signature = (file.privateKey ?? (await unlock?.(file)))?.sign(data, hash);
        if (Buffer.isBuffer(signature)) return signature;
        note();
        throw new Error(file.problem);
      });
    } else if (!(file.missing && DEFAULT_KEY_NAME.test(basename(file.path)) && this.files.length > 1)) note();
  }

  /** Returns whether the host judged the password. A wrong one is sent only once, to spare the account. */
  private async *offerPassword(): AsyncGenerator<AnyAuthMethod, boolean, Allowed> {
    const { password } = this;
    const username = this.settings.user;
    if (!password) return true;
    const allowed = yield { type: 'none', username };
    if (allowed?.includes('password') && this.permits('password', 'PasswordAuthentication')) {
      this.tried.add('the password');
      yield { type: 'password', username, password };
      return true;
    }
    const interactive = 'keyboard-interactive';
    if (!allowed?.includes(interactive) || !this.permits(interactive, 'KbdInteractiveAuthentication')) {
      this.notes.add('the host or ssh_config allows no password');
      return false;
    }
    this.tried.add('the password');
    let answer = password;
    yield {
      type: interactive,
      username,
      prompt: (_name, _instructions, _language, prompts, finish) => {
        finish(prompts.map(({ echo }) => (echo ? '' : answer)));
        answer = '';
      },
    };
    return true;
  }

  private offer(name: string, key: ParsedKey, sign: Sign): AnyAuthMethod {
    this.tried.add(name);
    return { type: 'agent', username: this.settings.user, agent: new OneKey(key, sign) };
  }

  private permits(method: string, option: string): boolean {
    const preferred = this.settings.list('PreferredAuthentications');
    return Boolean(this.settings.get(option)) && (preferred.length === 0 || preferred.includes(method));
  }
}

function sameKey(a: ParsedKey, b: ParsedKey): boolean {
  return a.getPublicSSH().equals(b.getPublicSSH());
}
