import { UnreachableError } from '../source/errors.ts';
import { Host } from './host.ts';
import type { Become, Link, Login, Operator } from './link.ts';
import { localLink } from './local.ts';
import type { Shell } from './shell.ts';
import { destinationOf, readSettings } from './ssh/config.ts';
import type { Dialer } from './ssh/dialer.ts';

export type { Become, Login };

function identify(login: Login): string {
  const { name, transport, address, port, user, keyFile, password, sshArguments } = login;
  return JSON.stringify([name, transport, address, port, user, keyFile, password, sshArguments]);
}

function closed({ name }: Login): UnreachableError {
  return new UnreachableError(`The connection to ${name} was closed before the command was sent.`);
}

/** Every connection of one run. */
export class Connections {
  private readonly hosts = new Map<string, { login: Login; host: Host }>();
  private dialer: Dialer | undefined;
  private ended = false;

  constructor(private readonly operator: Operator) {}

  /** Connects to nothing until the first request. There is no sudo when the login user already is that user. */
  shell(login: Login, become?: Become, channel?: string): Shell {
    return {
      run: (request) => (this.ended ? Promise.reject(closed(login)) : this.host(login).run(request, become, channel)),
    };
  }

  /** The next request logs in afresh, even if the last attempt failed. */
  async reset(login: Login): Promise<void> {
    const known = this.hosts.get(identify(login));
    this.hosts.delete(identify(login));
    await known?.host.close(closed(login));
  }

  /** Forgets an attempt to connect that failed, and leaves any other alone. */
  retry(login: Login): void {
    this.hosts.get(identify(login))?.host.retry();
  }

  async close(): Promise<void> {
    this.ended = true;
    await Promise.all([...this.hosts.values()].map(({ login }) => this.reset(login)));
    this.dialer?.close();
  }

  private host(login: Login): Host {
    const key = identify(login);
    const known = this.hosts.get(key) ?? { login, host: new Host(login.name, (signal) => this.open(login, signal)) };
    this.hosts.set(key, known);
    return known.host;
  }

  private async open(login: Login, signal: AbortSignal): Promise<Link> {
    if (login.transport === 'local') return localLink();
    const destination = destinationOf(login);
    // ssh reads its configuration while ssh2 loads.
    const [settings, ssh] = await Promise.all([readSettings(destination), import('./ssh/dialer.ts')]);
    signal.throwIfAborted();
    this.dialer ??= new ssh.Dialer(this.operator);
    const { password, timeoutSeconds } = login;
    return this.dialer.connect({ destination, settings, password, timeoutSeconds, signal, jumps: 0 });
  }
}
