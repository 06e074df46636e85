import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { shippedPath } from '../../../runner/source/shipped.ts';

export const BATON = shippedPath('dist/baton.js');

/** Runs the built command to its end, with none of the settings of whoever runs the tests. */
export function baton(cwd, args, { env = {}, input = '' } = {}) {
  const options = { cwd, input, detached: true, env: { PATH: process.env.PATH, HOME: cwd, ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BATON, ...args], options);
  return { status, bytes: stdout, stdout: `${stdout}`, stderr: `${stderr}` };
}

export function makeScriptsExecutable(folder, files) {
  for (const [name, content] of Object.entries(files))
    if (`${content}`.startsWith('#!')) chmodSync(join(folder, name), 0o755);
}
