import { createHash } from 'node:crypto';
import { homedir, hostname, userInfo } from 'node:os';
import { expandHome } from '../../source/home.ts';

/** Going on without these would trust a key, or take a route, that the user has ruled out. */
const REFUSED = ['KnownHostsCommand', 'RevokedHostKeys', 'BindInterface', 'ProxyUseFdpass'];
const WITHOUT_EFFECT = ['LocalForward', 'RemoteForward', 'DynamicForward', 'SetEnv', 'VerifyHostKeyDNS', 'Tunnel'];

function socketPath(value: string): string | undefined {
  return /^(\$|SSH_AUTH_SOCK$)/.test(value) ? process.env[value.replace('$', '')] : value;
}

/** The output of `ssh -G`: every option of one destination, by its name in ssh_config. */
export class Settings {
  private readonly values = new Map<string, string[]>();

  constructor(dump: string) {
    for (const [, name = '', value = ''] of dump.matchAll(/^(\S+) (.*)$/gm)) {
      this.values.set(name.toLowerCase(), [...this.all(name), value]);
    }
  }

  all(name: string): string[] {
    return this.values.get(name.toLowerCase()) ?? [];
  }

  /** Nothing when the option is unset or switched off. */
  get(name: string): string | undefined {
    const [value = 'none'] = this.all(name);
    return ['none', 'no', 'false'].includes(value) ? undefined : value;
  }

  /** Nothing when the option is unset or zero. */
  number(name: string): number | undefined {
    return Number(this.get(name)) || undefined;
  }

  list(name: string): string[] {
    return this.get(name)?.split(',') ?? [];
  }

  get hostName(): string {
    return this.all('HostName').join();
  }

  get port(): number {
    return this.number('Port') ?? 22;
  }

  get user(): string {
    return this.all('User').join();
  }

  get refused(): string[] {
    return REFUSED.filter((name) => this.get(name));
  }

  get withoutEffect(): string[] {
    return WITHOUT_EFFECT.filter((name) => this.get(name));
  }

  /** ssh prints several paths with spaces between and no quotes, so a space inside an absolute path is told by what follows. */
  files(name: string): string[] {
    const paths = this.get(name)?.match(/[/~]\S*(?: [^/~.\s]\S*)*|\S+/g) ?? [];
    return paths.map(expandHome);
  }

  get identityFiles(): string[] {
    return this.all('IdentityFile')
      .filter((path) => path !== 'none')
      .map((path) => this.expand(expandHome(path)).replace(/\$\{(\w+)\}/g, (_, name) => process.env[name] ?? ''));
  }

  get agentSocket(): string | undefined {
    const [socket = 'SSH_AUTH_SOCK'] = this.all('IdentityAgent');
    return socket === 'none' ? undefined : socketPath(socket);
  }

  /** ForwardAgent may name another agent than the one used to log in. */
  get forwardedSocket(): string | undefined {
    const socket = this.get('ForwardAgent');
    return socket === 'yes' ? this.agentSocket : socket && socketPath(socket);
  }

  /** Fills in the %h tokens that `ssh -G` leaves in IdentityFile and ProxyCommand. */
  expand(text: string): string {
    const alias = this.get('Host') ?? this.hostName;
    const tokens: Record<string, () => string | number | undefined> = {
      '%': () => '%',
      C: () => createHash('sha1').update(this.expand('%l%h%p%r%j')).digest('hex'),
      d: homedir,
      h: () => this.hostName,
      i: () => userInfo().uid,
      j: () => this.get('ProxyJump'),
      k: () => this.get('HostKeyAlias') ?? alias,
      L: () => hostname().split('.')[0],
      l: hostname,
      n: () => alias,
      p: () => this.port,
      r: () => this.user,
      u: () => userInfo().username,
    };
    return text.replace(/%(.)/g, (whole, letter) => (tokens[letter] ? String(tokens[letter]() ?? '') : whole));
  }
}
