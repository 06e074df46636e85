import { createHash } from 'node:crypto';
import { TaskError } from '../../../source/errors.ts';

/** A public key with all that follows it. Hosts often lack gpg, and telling keys apart needs no cryptography. */
export interface Key {
  /** The primary key's first, in upper case. */
  fingerprints: string[];
  bytes: Buffer;
}

const PUBLIC_KEY = 6;
const PUBLIC_SUBKEY = 14;
const ARMOUR = /-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)-----END PGP/gs;

export function isArmoured(bytes: Buffer): boolean {
  return bytes.includes('-----BEGIN PGP PUBLIC KEY BLOCK-----');
}

function withoutArmour(bytes: Buffer): Buffer {
  const blocks = Array.from(bytes.toString().matchAll(ARMOUR), ([, block = '']) =>
    // Headers hold a colon, and the checksum starts with "=".
    Buffer.from(block.replace(/^[ \t]*(?:=.*|.*:.*)$/gm, ''), 'base64'),
  );
  return blocks.length > 0 ? Buffer.concat(blocks) : bytes;
}

/** RFC 9580, section 4.2. Undefined if it is no packet that a key can hold. */
function packetAt(bytes: Buffer, at: number): { tag: number; start: number; end: number } | undefined {
  const [head = 0, first = 0, second = 0] = bytes.subarray(at, at + 3);
  const packet = (tag: number, header: number, length: () => number) => {
    const end = at + header <= bytes.length ? at + header + length() : Number.POSITIVE_INFINITY;
    return end <= bytes.length ? { tag, start: at + header, end } : undefined;
  };
  if (head < 0x80) return undefined;
  if (head < 0xc0) {
    const width = 2 ** (head & 3);
    return width > 4 ? undefined : packet((head >> 2) & 15, 1 + width, () => bytes.readUIntBE(at + 1, width));
  }
  if (first < 192) return packet(head & 63, 2, () => first);
  if (first < 224) return packet(head & 63, 3, () => (first - 192) * 256 + second + 192);
  return first === 255 ? packet(head & 63, 6, () => bytes.readUInt32BE(at + 2)) : undefined;
}

/** RFC 9580, section 5.5.4. */
function fingerprintOf(body: Buffer): string {
  const version = body[0] ?? 0;
  const header = Buffer.alloc(version > 4 ? 5 : 3, 0x99 + Math.max(version - 4, 0));
  header.writeUIntBE(body.length % 256 ** (header.length - 1), 1, header.length - 1);
  const hash = createHash(version > 4 ? 'sha256' : 'sha1');
  return hash.update(header).update(body).digest('hex').toUpperCase();
}

/** Armoured or not. Undefined if it holds anything but public keys. */
export function parseKeys(given: Buffer): Key[] | undefined {
  const bytes = withoutArmour(given);
  const keys: Key[] = [];
  for (let at = 0, keyStart = 0; at < bytes.length; ) {
    const packet = packetAt(bytes, at);
    if (packet?.tag === PUBLIC_KEY) {
      keys.push({ fingerprints: [], bytes });
      keyStart = at;
    }
    const key = keys.at(-1);
    if (!packet || !key) return undefined;
    if (packet.tag === PUBLIC_KEY || packet.tag === PUBLIC_SUBKEY)
      key.fingerprints.push(fingerprintOf(bytes.subarray(packet.start, packet.end)));
    key.bytes = bytes.subarray(keyStart, packet.end);
    at = packet.end;
  }
  return keys;
}

export function requireKeys(bytes: Buffer, source: string): [Key, ...Key[]] {
  const [first, ...rest] = parseKeys(bytes) ?? [];
  if (!first) throw new TaskError(`${source} holds no OpenPGP public key.`);
  return [first, ...rest];
}

/** An ID or a fingerprint as people write it, in the form of `fingerprints`. Undefined if it is neither. */
export function parseKeyId(text: string): string | undefined {
  return /^(?:0X)?((?:[\dA-F]{8})+)$/.exec(text.replace(/\s/g, '').toUpperCase())?.[1];
}

export function hasId({ fingerprints }: Key, id: string): boolean {
  return fingerprints.some((fingerprint) => fingerprint.endsWith(id));
}

export function armour(keys: Key[]): string {
  const bytes = Buffer.concat(keys.map((key) => key.bytes));
  // The CRC-24 of RFC 4880. apt and rpm have versions that need it.
  let sum = 0xb704ce;
  for (const byte of bytes) {
    sum ^= byte << 16;
    for (let bit = 0; bit < 8; bit++) sum = sum & 0x800000 ? (sum << 1) ^ 0x1864cfb : sum << 1;
  }
  const body = bytes.toString('base64').replace(/.{1,64}/g, '$&\n');
  const checksum = Buffer.from([sum >> 16, sum >> 8, sum]).toString('base64');
  return `-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n${body}=${checksum}\n-----END PGP PUBLIC KEY BLOCK-----\n`;
}
