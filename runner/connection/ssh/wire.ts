import { spawn } from 'node:child_process';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { lastWords } from '../session-errors.ts';
import type { Settings } from './settings.ts';

/** The bytes between Baton and one sshd. */
export interface Wire {
  stream: Duplex;
  /** What a proxy said, which explains a failure better than the closed stream does. */
  complaint?(): string | undefined;
  cut(): void;
}

export function directWire(settings: Settings): Wire {
  const stream = connect({
    host: settings.hostName,
    port: settings.port,
    noDelay: true,
    family: { inet: 4, inet6: 6 }[settings.get('AddressFamily') ?? ''],
    localAddress: settings.get('BindAddress'),
    // Trying both families at once gives each address only 250 ms, too little for a distant host.
    autoSelectFamilyAttemptTimeout: 2000,
  });
  return { stream, cut: () => stream.destroy() };
}

export function proxyWire(command: string): Wire {
  // Not detached: the proxy may need the terminal for questions of its own.
  const child = spawn('/bin/sh', ['-c', `exec ${command}`]);
  let printed = '';
  child.stderr.on('data', (chunk) => {
    printed = `${printed}${chunk}`.slice(-2000);
  });
  const stream = new Duplex({
    read: () => child.stdout.resume(),
    write: (chunk, _, done) => child.stdin.write(chunk, () => done()),
  });
  child.stdout.on('data', (chunk) => stream.push(chunk) || child.stdout.pause());
  // The stream ends with the process and not with its pipes, so that its last words have been read by then.
  child.stdin.on('error', () => {});
  child.on('error', (error) => stream.destroy(error)).on('close', () => stream.destroy());
  return {
    stream,
    complaint: () => (printed ? `ProxyCommand said: ${lastWords(printed)}` : undefined),
    cut() {
      for (const part of [stream, child.stdin, child.stdout, child.stderr]) part.destroy();
      child.kill();
      child.unref();
    },
  };
}
