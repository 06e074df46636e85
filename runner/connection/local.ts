import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import type { Channel, Link } from './link.ts';
import type { Script } from './script.ts';

/** Starts a process on the controller. */
function startLocally(command: Script): Channel {
  // Detached, so that Ctrl-C reaches Baton alone and a command has no terminal, just as over SSH.
  const child = spawn('/bin/sh', ['-c', command.text], { detached: true });
  const { stdin, stdout, stderr } = child;
  return {
    stdin,
    stdout,
    stderr,
    ended: new Promise((resolve) => {
      child.on('error', (error) => resolve({ lost: error.message })).on('close', () => resolve({}));
    }),
    drop() {
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
      child.unref();
    },
  };
}

export function localLink(): Link {
  return { user: userInfo().username, alive: true, start: async (command) => startLocally(command), close() {} };
}
