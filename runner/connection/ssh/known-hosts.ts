import { createHmac, randomBytes } from 'node:crypto';

/** One line of a known_hosts file. */
export interface KnownKey {
  marker: string | undefined;
  type: string;
  key: Buffer;
  file: string;
  line: number;
}

export type Verdict =
  | { kind: 'known' }
  | { kind: 'unknown'; authority: KnownKey | undefined }
  | { kind: 'revoked' | 'changed'; entry: KnownKey };

function hashName(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

function matchesPattern(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name;
  const source = pattern.replace(/[^\w*?]/g, '\\$&').replace(/\*+/g, '.*');
  return new RegExp(`^${source.replaceAll('?', '.')}$`).test(name);
}

function matches(hosts: string, name: string): boolean {
  if (hosts.startsWith('|')) return hosts === hashName(name, Buffer.from(hosts.split('|')[2] ?? '', 'base64'));
  const matching = hosts
    .toLowerCase()
    .split(',')
    .filter((pattern) => matchesPattern(pattern.replace(/^!/, ''), name));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

/** The lines of one file that are about this name. */
export function findKeys(file: string, text: string, name: string): KnownKey[] {
  return text.split('\n').flatMap((content, index) => {
    const fields = content.trim().split(/\s+/);
    const marker = fields[0]?.startsWith('@') ? fields.shift() : undefined;
    const [hosts = '', type, key] = fields;
    if (hosts.startsWith('#') || !type || !key || !matches(hosts, name)) return [];
    return [{ marker, type, key: Buffer.from(key, 'base64'), file, line: index + 1 }];
  });
}

/** A key of a new type counts as changed: known types are asked for first, so the host no longer has any of them. */
export function judge(entries: readonly KnownKey[], key: Buffer): Verdict {
  const revoked = entries.find((entry) => entry.marker === '@revoked' && entry.key.equals(key));
  if (revoked) return { kind: 'revoked', entry: revoked };
  const plain = entries.filter((entry) => !entry.marker);
  if (plain.some((entry) => entry.key.equals(key))) return { kind: 'known' };
  const other = plain.find((entry) => entry.type === keyType(key)) ?? plain[0];
  if (other) return { kind: 'changed', entry: other };
  return { kind: 'unknown', authority: entries.find((entry) => entry.marker === '@cert-authority') };
}

export function knownTypesFirst(algorithms: readonly string[], entries: readonly KnownKey[]): string[] {
  const isKnown = (algorithm: string) =>
    entries.some(({ marker, type }) => !marker && type === algorithm.replace(/^rsa-sha2-.*/, 'ssh-rsa'));
  return algorithms.toSorted((a, b) => Number(isKnown(b)) - Number(isKnown(a)));
}

/** A public key in SSH's wire format starts with its type. */
export function keyType(key: Buffer): string {
  return key.toString('latin1', 4, 4 + key.readUInt32BE(0));
}

export function formatEntry(name: string, key: Buffer, hashed: boolean): string {
  return `${hashed ? hashName(name, randomBytes(20)) : name} ${keyType(key)} ${key.toString('base64')}\n`;
}
