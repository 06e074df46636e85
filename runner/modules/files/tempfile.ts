import { posix } from 'node:path';
import { randomToken } from '../../connection/protocol.ts';
import { sh } from '../../connection/script.ts';
import type { ActingModule } from '../module.ts';
import { applyStep, type FileStep, thenLook } from './outcome.ts';
import { survey } from './state.ts';

interface Args {
  state: 'file' | 'directory';
  path?: string;
  prefix: string;
  suffix: string;
}

/** Its state is the new path, or undefined in check mode. */
export const tempfile: ActingModule<Args, string | undefined, FileStep> = {
  async probe({ path, prefix, suffix }, { shell, check }) {
    if (check) return undefined;
    const { states, tail } = await survey(shell, [{ path: path || sh`\${TMPDIR:-/tmp}`, follow: true }], sh`pwd`);
    return posix.resolve(tail.toString().slice(0, -1), states[0].path, prefix + randomToken().slice(0, 12) + suffix);
  },

  decide({ state }, path) {
    // Later tasks would take a registered path for one that exists.
    if (!path) return { steps: [], skip: 'Check mode makes no temporary file.' };
    // Both refuse a name that is taken, also by a link.
    const make = state === 'directory' ? sh`mkdir -- ${path}` : sh`[ ! -e ${path} ] && set -C && true >${path}`;
    return { steps: thenLook([{ summary: `make ${path}`, script: sh`umask 077; ${make}` }], path), result: { path } };
  },

  apply: applyStep,
};
