import { createHash, X509Certificate } from 'node:crypto';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { dictOf } from '../python/values.ts';
import { string, type Table, unary } from './define.ts';

const NAMES: Record<string, string> = {
  C: 'countryName',
  ST: 'stateOrProvinceName',
  L: 'localityName',
  O: 'organizationName',
  OU: 'organizationalUnitName',
  CN: 'commonName',
  DC: 'domainComponent',
};
const KEY_TYPES: Record<string, string> = { rsa: 'RSA', dsa: 'DSA', ec: 'ECC', ed25519: 'Ed25519', ed448: 'Ed448' };
const HASHES = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'];

function fingerprints(bytes: Buffer): Value {
  return new Map(
    HASHES.map((name) => [
      name,
      createHash(name)
        .update(bytes)
        .digest('hex')
        .replace(/..(?!$)/g, '$&:'),
    ]),
  );
}

function nameParts(name = ''): [string, string][] {
  return Array.from(name.matchAll(/^([\w.]+)=(.*)$/gm), ([, key = '', value = '']) => [
    NAMES[key] ?? key,
    value.replace(/\\(.)/g, '$1'),
  ]);
}

/** Node spells an IPv6 address in full, and puts a name with a comma in quotes. */
function alternativeName(name: string): string {
  const [, address] = /^IP Address:(.*)/.exec(name) ?? [];
  if (address) return `IP:${address.includes(':') ? new URL(`http://[${address}]`).hostname.slice(1, -1) : address}`;
  return name.replace(/"(.*)"$/, (quoted) => JSON.parse(quoted));
}

const stamp = (date: string) => new Date(date).toISOString().replace(/\.\d+|[-:T]/g, '');

function read(pem: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    return fail('The text is not a certificate in PEM form.', 'If it came from slurp, pass it through b64decode.');
  }
}

export const certificateFilters: Table = {
  x509_certificate_info: unary(string, (pem) => {
    const { subject, issuer, subjectAltName, validFrom, validTo, serialNumber, publicKey, raw } = read(pem);
    return dictOf({
      subject: new Map(nameParts(subject)),
      subject_ordered: nameParts(subject),
      issuer: new Map(nameParts(issuer)),
      issuer_ordered: nameParts(issuer),
      subject_alt_name: subjectAltName?.split(', ').map(alternativeName) ?? null,
      not_before: stamp(validFrom),
      not_after: stamp(validTo),
      expired: Date.parse(validTo) < Date.now(),
      serial_number: BigInt(`0x${serialNumber.replace('-', '')}`),
      public_key: String(publicKey.export({ type: 'spki', format: 'pem' })),
      public_key_type: KEY_TYPES[publicKey.asymmetricKeyType ?? ''] ?? 'unknown',
      public_key_fingerprints: fingerprints(publicKey.export({ type: 'spki', format: 'der' })),
      fingerprints: fingerprints(raw),
    });
  }),
};
