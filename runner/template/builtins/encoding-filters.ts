import { createHash, getHashes } from 'node:crypto';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { toText } from '../python/text.ts';
import { entries, isScalar, toDict } from '../python/values.ts';
import { any, define, optional, string, type Table, text, unary } from './define.ts';

const ANSIBLE_UUID_NAMESPACE = '361e6d51-faec-444a-9079-341386da8e2e';

const encoding = optional<BufferEncoding>(
  {
    read(value: Value) {
      const name = string.read(value).toLowerCase().replaceAll(/[-_]/g, '');
      if (name === 'utf8' || name === 'utf16le' || name === 'latin1') return name;
      return fail(`The encoding '${value}' is not supported.`, 'Use utf-8, utf-16-le or latin-1.');
    },
  },
  'utf8',
);

function digest(algorithm: string, value: string): string {
  if (!getHashes().includes(algorithm))
    fail(`There is no hash named '${algorithm}'.`, 'Use md5, sha1, sha256 or sha512.');
  return createHash(algorithm).update(value).digest('hex');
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

function percentEncode(value: Value): string {
  return encodeURIComponent(Buffer.from(toText(value)).toString()).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

const sha1 = unary(text, (value) => digest('sha1', value));

export const encodingFilters: Table = {
  b64encode: define({ value: text, encoding }, ({ value, encoding }) =>
    Buffer.from(value, encoding).toString('base64'),
  ),
  b64decode: define({ value: string, encoding }, ({ value, encoding }) =>
    Buffer.from(value, 'base64').toString(encoding),
  ),
  hash: define({ value: text, hashtype: optional(string, 'sha1') }, ({ value, hashtype }) => digest(hashtype, value)),
  checksum: sha1,
  sha1,
  md5: unary(text, (value) => digest('md5', value)),
  to_uuid: define({ value: text, namespace: optional(string, ANSIBLE_UUID_NAMESPACE) }, ({ value, namespace }) =>
    nameBasedUuid(value, namespace),
  ),
  urlencode: unary(any, (value) => {
    if (isScalar(value)) return percentEncode(value).replaceAll('%2F', '/');
    const fields = entries(toDict(value)).map((pair) => pair.map(percentEncode).join('='));
    return fields.join('&').replaceAll('%20', '+');
  }),
};
