import { rmSync, statSync, utimesSync } from 'node:fs';
import { randomHex } from '../config/identity.ts';
import { formatToken, parseToken } from '../config/token.ts';
import { link, read, readIfPresent, write } from '../system/files.ts';
import { AUTHORITIES } from './pki.ts';

const PASSWD = 'cred/passwd';
const SHARED_FILES = [
  ...Object.keys(AUTHORITIES).flatMap((base) => [`tls/${base}.crt`, `tls/${base}.key`]),
  'tls/service.key',
  PASSWD,
];

/** The secrets that all servers share, as handed to one that joins. */
export const exportBootstrap = (dir) =>
  SHARED_FILES.map((name) => ({ name, content: read(`${dir}/${name}`), time: statSync(`${dir}/${name}`).mtimeMs }));

/** Takes a peer's secrets over older ones on disk. Newer ones on disk are fatal. */
export function importBootstrap(dir, files) {
  const newer = files
    .map((file) => ({ ...file, path: `${dir}/${file.name}` }))
    .filter(({ path, content }) => readIfPresent(path) !== content)
    .filter(({ path, time }) => statSync(path, { throwIfNoEntry: false })?.mtimeMs > time);
  if (newer.length > 0) {
    const paths = newer.map(({ path }) => path).join(', ');
    throw new Error(
      `${paths} newer than datastore and could cause a cluster outage. Remove the file(s) from disk and restart to be recreated from datastore.`,
    );
  }
  writeBootstrap(dir, files);
}

export function writeBootstrap(dir, files) {
  for (const { name, content, time } of files) {
    const path = `${dir}/${name}`;
    if (readIfPresent(path) === content) continue;
    write(path, content, path.endsWith('.crt') ? 0o644 : 0o600);
    utimesSync(path, time / 1000, time / 1000);
  }
}

/** The server password that the data on disk was made with. */
export const storedPassword = (dir) => readIfPresent(`${dir}/${PASSWD}`)?.match(/^(.*),server,server,k3s:server$/m)[1];

/** Decides the passwords of the users `server` and `node`, and writes them out as tokens. */
export function settlePasswords(dir, token, agentToken) {
  const server = token ? parseToken(token).password : (storedPassword(dir) ?? randomHex(16));
  const node = agentToken ? parseToken(agentToken).password : server;
  const passwd = `${node},node,node,k3s:agent\n${server},server,server,k3s:server\n`;
  if (readIfPresent(`${dir}/${PASSWD}`) !== passwd) write(`${dir}/${PASSWD}`, passwd);
  writeTokens(dir, { server, node });
  return { server, node };
}

export function writeTokens(dir, { server, node }) {
  const ca = read(`${dir}/tls/server-ca.crt`);
  write(`${dir}/token`, `${formatToken(ca, 'server', server)}\n`);
  link(`${dir}/token`, `${dir}/node-token`);
  rmSync(`${dir}/agent-token`, { force: true });
  if (node !== server) write(`${dir}/agent-token`, `${formatToken(ca, 'node', node)}\n`);
  else link(`${dir}/token`, `${dir}/agent-token`);
}
