import { createHash, getHashes } from 'node:crypto';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { codec, toBytes } from '../python/bytes.ts';
import { aliased, any, define, off, optional, string, type Table, text, unary } from './define.ts';

const ANSIBLE_UUID_NAMESPACE = '361e6d51-faec-444a-9079-341386da8e2e';
const OPENSSL_NAMES = new Map([
  ['blake2b', 'blake2b512'],
  ['blake2s', 'blake2s256'],
]);

function digest(name: string, value: Value): string {
  const algorithm = OPENSSL_NAMES.get(name) ?? name.toLowerCase().replace('_', '-');
  if (!getHashes().includes(algorithm)) fail(`There is no hash named '${name}'.`, 'Use md5, sha1, sha256 or sha512.');
  return createHash(algorithm).update(toBytes(value)).digest('hex');
}

/** A version 5 UUID, as RFC 9562 defines it. */
function nameBasedUuid(name: string, namespace: string): string {
  const seed = Buffer.from(namespace.replaceAll('-', ''), 'hex');
  if (seed.length !== 16) fail("The namespace of 'to_uuid' is not a UUID.");
  const bytes = createHash('sha1').update(seed).update(name).digest();
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x50;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const encoding = optional(string, 'utf8');

export const encodingFilters: Table = {
  b64encode: define({ value: any, encoding, urlsafe: off }, ({ value, encoding, urlsafe }) => {
    const encoded = toBytes(value, encoding).toString('base64');
    return urlsafe ? encoded.replaceAll('+', '-').replaceAll('/', '_') : encoded;
  }),
  b64decode: define({ value: string, encoding, urlsafe: off }, ({ value, encoding, urlsafe }) => {
    const [digits = '', ...padding] = value.replace(urlsafe ? /[^\w+/=-]+/g : /[^a-zA-Z\d+/=]+/g, '').split('=', 3);
    const lacking = (4 - (digits.length % 4)) % 4;
    if (lacking > padding.length) fail('The text is not Base64, or has lost its end.');
    return codec(encoding).decode(Buffer.from(digits, 'base64'));
  }),
  hash: define({ value: any, hashtype: optional(string, 'sha1') }, ({ value, hashtype }) => digest(hashtype, value)),
  ...aliased(
    'sha1 checksum',
    unary(any, (value) => digest('sha1', value)),
  ),
  md5: unary(any, (value) => digest('md5', value)),
  to_uuid: define({ value: text, namespace: optional(string, ANSIBLE_UUID_NAMESPACE) }, ({ value, namespace }) =>
    nameBasedUuid(value, namespace),
  ),
};
