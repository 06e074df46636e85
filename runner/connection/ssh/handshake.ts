import type { AuthHandlerMiddleware, Client as SshClient } from 'ssh2';
import { UnreachableError } from '../../source/errors.ts';
import { after } from '../patience.ts';
import { chooseAlgorithms } from './algorithms.ts';
import type { Credentials } from './credentials.ts';
import type { HostKeys } from './host-keys.ts';
import { Client } from './library.ts';
import type { Settings } from './settings.ts';
import { keepaliveSeconds, SshLink } from './ssh-link.ts';
import type { Wire } from './wire.ts';

/** Leaves time to type a passphrase or confirm a key in the agent; sshd's own default is the same. */
const LOGIN_SECONDS = 120;

export interface Target {
  label: string;
  settings: Settings;
  hostKeys: HostKeys;
  credentials: Credentials;
  timeoutSeconds: number;
  openWire(): Promise<Wire>;
}

/** sshd hung up before its greeting, as it does at random when many logins are under way (MaxStartups). */
export class TurnedAway extends UnreachableError {}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'the name is not known',
  EAI_AGAIN: 'the name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
};

/** One attempt to connect, check the host key and log in. */
export function handshake(target: Target, signal: AbortSignal): Promise<SshLink> {
  const { label, settings, hostKeys, credentials, timeoutSeconds } = target;
  signal.throwIfAborted();
  const algorithms = chooseAlgorithms(label, settings, hostKeys);
  const client: SshClient = new Client();
  const attempts = credentials.attempts();

  return new Promise((resolve, reject) => {
    let wire: Wire | undefined;
    let settled = false;
    const settle = () => {
      settled = true;
      clearTimeout(deadline);
      signal.removeEventListener('abort', abort);
    };
    const fail = (error: unknown) => {
      if (settled) return;
      settle();
      wire?.cut();
      reject(error);
    };
    const abort = () => fail(signal.reason);
    const cannotConnect = (cause: string, Kind = UnreachableError) => {
      const causes = [cause, wire?.complaint?.()].filter(Boolean).join('; ');
      const remedy = 'Check the address and port, that the host is up, and that sshd runs there.';
      fail(new Kind(`Cannot connect to ${label} (${settings.hostName} port ${settings.port}): ${causes}.`, { remedy }));
    };
    let deadline = after(timeoutSeconds, () => cannotConnect(`no answer within ${timeoutSeconds} s`));
    signal.addEventListener('abort', abort);

    client.once('handshake', () => {
      clearTimeout(deadline);
      if (!settled) deadline = after(LOGIN_SECONDS, () => cannotConnect(`no login within ${LOGIN_SECONDS} s`));
    });
    // This listener stays for good: ssh2 may report errors long after the end, and an unheard one is fatal.
    client.on('error', (error: Error & { level?: string; code?: string }) => {
      if (error.level === 'agent') return;
      if (/too many authentication failures/i.test(error.message)) return fail(credentials.refusal(label, true));
      const turnedAway = error.code === 'ECONNRESET' || /before handshake/.test(error.message);
      if (turnedAway && !wire?.complaint?.()) return cannotConnect('it hung up at once', TurnedAway);
      cannotConnect(CAUSES[error.code ?? ''] ?? error.message);
    });
    client.on('close', () => cannotConnect('it closed the connection'));
    client.on('change password', () => cannotConnect(`the password of ${settings.user} has expired`));
    client.once('ready', () => {
      if (settled || !wire) return;
      settle();
      resolve(new SshLink(label, settings, client, wire));
    });

    // Never async: ssh2 takes a promise for a yes.
    const hostVerifier = (key: Buffer): boolean => {
      try {
        hostKeys.check(key);
        return true;
      } catch (error) {
        fail(error);
        return false;
      }
    };
    const authHandler: AuthHandlerMiddleware = (allowed, _, next) => {
      attempts
        .next(allowed)
        .then(({ value }) => (value && !settled ? next(value) : fail(credentials.refusal(label, false))))
        .catch(fail);
    };
    const begin = (opened: Wire) => {
      wire = opened;
      if (settled) return wire.cut();
      client.connect({
        sock: wire.stream,
        username: settings.user,
        agent: settings.forwardedSocket,
        algorithms,
        hostVerifier,
        authHandler,
        // The deadlines here and in SshLink take the place of ssh2's.
        readyTimeout: 0,
        keepaliveInterval: keepaliveSeconds(settings) * 1000,
        keepaliveCountMax: Number.MAX_SAFE_INTEGER,
      });
    };
    target
      .openWire()
      .then(begin)
      .catch((error: Error) => cannotConnect(error.message));
  });
}
