import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CACHE } from './paths.ts';

export const STAND_IN = 'stand-in';

async function get(url: string, seconds: number, redirect: 'follow' | 'manual' = 'follow') {
  const response = await fetch(url, { redirect, signal: AbortSignal.timeout(seconds * 1000) });
  if (response.status >= 400) throw new Error(`${url} answered ${response.status}`);
  return response;
}

async function downloadStable(apiUrl: string, githubUrl: string, cache: string): Promise<string> {
  const channel = await get(`${apiUrl}/v1-release/channels/stable`, 5, 'manual');
  const release = `${githubUrl}/releases/download/${channel.headers.get('location')?.split('/').pop()}`;
  const sums = await (await get(`${release}/sha256sum-amd64.txt`, 5)).text();
  const sum = sums.match(/^([0-9a-f]{64}) +k3s$/m)?.[1];
  const binary = join(cache, `k3s-${sum}`);
  if (existsSync(binary)) return binary;

  const bytes = Buffer.from(await (await get(`${release}/k3s`, 120)).arrayBuffer());
  if (createHash('sha256').update(bytes).digest('hex') !== sum) throw new Error('its checksum is wrong');
  const draft = `${binary}.${randomUUID()}`;
  await mkdir(cache, { recursive: true });
  await writeFile(draft, bytes, { mode: 0o755 });
  await rename(draft, binary);
  return binary;
}

/** Settles BATON_LAB_K3S: what it names, else the stable k3s if that can be downloaded, else the stand-in. */
export async function chooseK3s(env: NodeJS.ProcessEnv, cache = CACHE): Promise<string> {
  const {
    BATON_LAB_K3S: named,
    BATON_LAB_K3S_API_URL: apiUrl = 'https://update.k3s.io',
    BATON_LAB_K3S_GITHUB_URL: githubUrl = 'https://github.com/k3s-io/k3s',
  } = env;
  if (named === STAND_IN) return named;
  if (named && !existsSync(named)) throw new Error(`BATON_LAB_K3S is ${named}, neither a file nor "${STAND_IN}"`);
  if (named) return resolve(named);
  return downloadStable(apiUrl, githubUrl, cache).catch((error) => {
    console.error(`lab: using the stand-in, as k3s could not be downloaded: ${error.cause?.message ?? error.message}`);
    return STAND_IN;
  });
}
