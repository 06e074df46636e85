import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import type { Lab } from '../../lab/support/hosts.ts';
import { digest, fillOnce, imageTree } from '../../lab/support/prepare.ts';

const PACKAGES = 'nginx ntpsec tzdata fail2ban unattended-upgrades haproxy redis-server';
const PORT = 3142;

/** The folder of the Debian packages that the roles install. The first call needs the network. */
export function fetchMirror() {
  const script = join(import.meta.dirname, 'mirror.sh');
  const name = `mirror-${digest(readFileSync(script, 'utf8') + imageTree() + PACKAGES)}`;
  return join(fillOnce(name, 'filling a package mirror', `sh "$2" "$1" "$3" ${PACKAGES}`, script, imageTree()), 'debs');
}

/** Serves the mirror until it is closed, as the only source of the lab's hosts. */
export async function startMirror(lab: Lab) {
  const folder = fetchMirror();
  const server = createServer(async ({ url = '' }, response) => {
    const body = await readFile(join(folder, basename(decodeURIComponent(url)))).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { 'content-length': body?.length ?? 0 }).end(body);
  }).listen(PORT, lab.gateway);
  await once(server, 'listening');
  const source = `echo 'deb [trusted=yes] http://${lab.gateway}:${PORT} ./' >/etc/apt/sources.list`;
  await Promise.all(Object.values(lab.hosts).map((host) => host.sh(source)));
  return server;
}
