import { join } from 'node:path';
import type { Lab } from './hosts.ts';
import { PROJECT } from './paths.ts';
import { type Result, type RunOptions, run } from './run.ts';

/** Runs the built command as a user would, with the lab's home folder and none of the developer's own keys. */
export function baton(lab: Lab, args: string[], options: RunOptions = {}): Promise<Result> {
  const env = { ...process.env, HOME: lab.home, SSH_AUTH_SOCK: undefined, ...options.env };
  return run([process.execPath, join(PROJECT, 'dist/baton.js'), ...args], {
    ...options,
    cwd: options.cwd ?? lab.dir,
    env,
  });
}
