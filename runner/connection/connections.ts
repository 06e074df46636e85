import { UnreachableError } from '../source/errors.ts';
import { Host } from './host.ts';
import type { Become, Login, Operator } from './link.ts';
import { localLink } from './local.ts';
import type { Shell } from './shell.ts';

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
  private ended = false;

  constructor(readonly operator: Operator) {}

  /** Connects to nothing until the first request. There is no sudo when the login user already is that user. */
  shell(login: Login, become?: Become): Shell {
    return { run: (request) => (this.ended ? Promise.reject(closed(login)) : this.host(login).run(request, become)) };
  }

  /** The next request logs in afresh, even if the last attempt failed. */
  async reset(login: Login): Promise<void> {
    const known = this.hosts.get(identify(login));
    this.hosts.delete(identify(login));
    await known?.host.close(closed(login));
  }

  async close(): Promise<void> {
    this.ended = true;
    await Promise.all([...this.hosts.values()].map(({ login }) => this.reset(login)));
  }

  private host(login: Login): Host {
    const key = identify(login);
    const known = this.hosts.get(key) ?? {
      login,
      host: new Host(login.name, async () => {
        if (login.transport === 'ssh') throw new UnreachableError('SSH is not supported yet.');
        return localLink();
      }),
    };
    this.hosts.set(key, known);
    return known.host;
  }
}
