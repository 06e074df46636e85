import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../../..', import.meta.url));
export const IMAGE_SOURCES = join(PROJECT, 'test/lab/image');
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'baton-lab');

/** The Kubernetes that the lab has of each minor. The newest is the one that tests get unless they ask. */
export const KUBERNETES_VERSIONS = { 32: '1.32.3', 33: '1.33.4', 34: '1.34.3' };

/** Reads one of the variables by which enter.ts describes the lab to the command it runs. */
export function labSetting(name: 'IMAGE' | 'KUBERNETES' | 'K3S'): string {
  const value = process.env[`BATON_LAB_${name}`];
  if (!value) throw new Error('This needs the lab. Run it as: npx tsx test/lab/enter.ts COMMAND');
  return value;
}
