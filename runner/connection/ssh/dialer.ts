import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { UnreachableError } from '../../source/errors.ts';
import type { Login, Operator } from '../link.ts';
import { type Destination, jumpHostOf, readSettings } from './config.ts';
import { Credentials } from './credentials.ts';
import { handshake, type Target, TurnedAway } from './handshake.ts';
import { HostKeys, UnconfirmedKey } from './host-keys.ts';
import { KeyFile } from './key-file.ts';
import type { Settings } from './settings.ts';
import type { SshLink } from './ssh-link.ts';
import { Terminal } from './terminal.ts';
import { directWire, proxyWire } from './wire.ts';

const CONNECT_SECONDS = 10;
const HANDSHAKES = 32;
/** sshd starts to drop connections when ten await their login. */
const HANDSHAKES_PER_SERVER = 8;
const RETRIES_WHEN_TURNED_AWAY = 2;
const MOST_JUMPS = 8;
const SHELL_SYNTAX = /[\s'"`$;&<>|(){}]/;

interface Call extends Pick<Login, 'password' | 'timeoutSeconds'> {
  destination: Destination;
  settings: Settings;
  signal: AbortSignal;
  jumps: number;
}

function remembered<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** Opens SSH connections, and holds what they share: jump hosts, key files, the terminal. */
export class Dialer {
  private readonly terminal: Terminal;
  private readonly handshakes = new PQueue({ concurrency: HANDSHAKES });
  private readonly servers = new Map<string, PQueue>();
  private readonly keyFiles = new Map<string, Promise<KeyFile>>();
  private readonly jumpHosts = new Map<string, Promise<SshLink>>();
  private readonly closing = new AbortController();

  constructor(operator: Operator) {
    this.terminal = new Terminal(operator);
    setMaxListeners(0, this.closing.signal);
  }

  async connect(call: Call): Promise<SshLink> {
    const { settings, signal } = call;
    const target = await this.prepare(call);
    // A proxy command usually logs in to one bastion, whatever the target.
    const server = settings.get('ProxyCommand') ? 'proxy' : `${settings.hostName} ${settings.port}`;
    const queue = remembered(this.servers, server, () => new PQueue({ concurrency: HANDSHAKES_PER_SERVER }));
    for (let retries = 0; ; ) {
      try {
        const link = await queue.add(() => this.handshakes.add(() => handshake(target, signal)));
        await target.hostKeys.save();
        return link;
      } catch (error) {
        if (error instanceof UnconfirmedKey) await target.hostKeys.confirm(error.key, signal);
        else if (error instanceof TurnedAway && retries++ < RETRIES_WHEN_TURNED_AWAY) await sleep(Math.random() * 500);
        else throw error;
      }
    }
  }

  close(): void {
    this.closing.abort(new UnreachableError('The connections were closed.'));
    for (const opening of this.jumpHosts.values()) {
      opening.then(
        (link) => link.close(),
        () => {},
      );
    }
  }

  private async prepare(call: Call): Promise<Target> {
    const { destination, settings, password } = call;
    const { label } = destination;
    if (settings.refused.length > 0) {
      throw new UnreachableError(`The SSH settings of ${label} use ${settings.refused.join(', ')}: not supported.`, {
        remedy: 'Switch that off for this host, in ssh_config or with -o in ansible_ssh_common_args.',
      });
    }
    for (const option of settings.withoutEffect) this.terminal.warn(`The SSH option ${option} has no effect in Baton.`);
    const hostKeys = new HostKeys(label, settings, this.terminal);
    const reading = settings.identityFiles.map((path) => remembered(this.keyFiles, path, () => KeyFile.read(path)));
    const openWire = await this.route(call);
    const [files] = await Promise.all([Promise.all(reading), hostKeys.load()]);
    const unlock = (file: KeyFile) => file.unlock(this.terminal, this.closing.signal);
    const credentials = new Credentials(settings, files, password, this.terminal.canAsk(settings) ? unlock : undefined);
    const timeoutSeconds = call.timeoutSeconds || settings.number('ConnectTimeout') || CONNECT_SECONDS;
    return { label, settings, hostKeys, credentials, timeoutSeconds, openWire };
  }

  private async route(call: Call): Promise<Target['openWire']> {
    const { destination, settings } = call;
    const command = settings.get('ProxyCommand');
    if (command && SHELL_SYNTAX.test(settings.expand('%h%k%n%r'))) {
      throw new UnreachableError(`The address or user of ${destination.label} would be shell code in ProxyCommand.`, {
        remedy: 'Correct ansible_host or ansible_user.',
      });
    }
    if (command) return async () => proxyWire(settings.expand(command));
    const chain = settings.get('ProxyJump');
    if (!chain) return async () => directWire(settings);
    const jumpHost = await this.jumpHost(jumpHostOf(settings.expand(chain), destination), call).catch((error) => {
      if (error instanceof UnreachableError && call.jumps === 0) {
        throw new UnreachableError(`Cannot reach ${destination.label}. ${error.message}`, { remedy: error.remedy });
      }
      throw error;
    });
    return () => jumpHost.tunnel(settings.hostName, settings.port);
  }

  /** All hosts behind one jump host share one connection to it. */
  private async jumpHost(destination: Destination, call: Call): Promise<SshLink> {
    const jumps = call.jumps + 1;
    if (jumps > MOST_JUMPS) {
      throw new UnreachableError(`The way to it takes more than ${MOST_JUMPS} jumps.`, {
        remedy: 'Look for a loop of ProxyJump settings in ssh_config.',
      });
    }
    // With the depth in the key, a loop of jump hosts reaches the limit and does not wait for itself.
    const key = JSON.stringify([destination, jumps]);
    const opening = remembered(this.jumpHosts, key, async () => {
      const settings = await readSettings(destination);
      return this.connect({ ...call, destination, settings, jumps, password: undefined, signal: this.closing.signal });
    });
    const forget = () => this.jumpHosts.get(key) === opening && this.jumpHosts.delete(key);
    opening.catch(forget);
    const link = await opening;
    if (link.alive || this.closing.signal.aborted) return link;
    forget();
    return this.jumpHost(destination, call);
  }
}
