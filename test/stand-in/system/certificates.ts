import { generateKeyPairSync, X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { run } from './children.ts';
import { read, unixTime, write } from './files.ts';

// A pair is named by its path without the ending: BASE.crt and BASE.key.

const RENEWAL_DAYS = 120;

export const readPair = (base) => ({ cert: read(`${base}.crt`), key: read(`${base}.key`) });

export function ensureKey(path) {
  if (existsSync(path)) return;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  write(path, privateKey.export({ type: 'sec1', format: 'pem' }));
}

async function sign(base, subject, args, extensions) {
  ensureKey(`${base}.key`);
  const request = ['req', '-x509', '-config', '/dev/null', '-key', `${base}.key`, '-subj', subject];
  const added = extensions.flatMap((extension) => ['-addext', extension]);
  write(`${base}.crt`, await run('openssl', [...request, ...args, ...added]), 0o644);
}

export async function ensureAuthority(base, name) {
  if (existsSync(`${base}.crt`)) return;
  const subject = `/CN=${name}@${unixTime()}`;
  const extensions = ['basicConstraints=critical,CA:TRUE', 'keyUsage=critical,digitalSignature,keyCertSign'];
  await sign(base, subject, ['-days', '3650'], extensions);
}

function stillServes(base, authority, names) {
  if (!existsSync(`${base}.crt`)) return false;
  const leaf = new X509Certificate(read(`${base}.crt`));
  const covers = (name) => (isIP(name) ? leaf.checkIP(name) : leaf.checkHost(name));
  const lasts = Date.parse(leaf.validTo) > Date.now() + RENEWAL_DAYS * 86_400_000;
  return lasts && leaf.verify(new X509Certificate(read(`${authority}.crt`)).publicKey) && names.every(covers);
}

/** A client certificate, which also serves `names` if there are any. One that still fits is kept. */
export async function ensureLeaf(base, authority, subject, names = []) {
  if (stillServes(base, authority, names)) return;
  const alternatives = [...new Set(names)].map((name) => `${isIP(name) ? 'IP' : 'DNS'}:${name}`);
  const uses = names.length
    ? ['extendedKeyUsage=serverAuth,clientAuth', `subjectAltName=${alternatives}`]
    : ['extendedKeyUsage=clientAuth'];
  const issuer = ['-CA', `${authority}.crt`, '-CAkey', `${authority}.key`, '-days', '365'];
  await sign(base, subject, issuer, ['keyUsage=critical,digitalSignature', ...uses]);
}
