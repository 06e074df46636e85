import { hash } from 'node:crypto';
import type * as Bcrypt from 'bcryptjs';
import { choose, fail } from '../errors.ts';
import { library } from '../library.ts';
import { Random } from './random.ts';

const md5Crypt = library<(password: string, setting: string) => string>('apache-md5');
const bcrypt = library<typeof Bcrypt>('bcryptjs');

const ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const LONGEST_PASSWORD = 4096;
/** The number of rounds that a SHA-crypt hash need not state. */
const IMPLIED_ROUNDS = 5000;

interface Scheme {
  salt: [fewest: number, most: number];
  /** The usual number is passlib's, which Ansible takes. The most is a few seconds' work. */
  rounds: [fewest: number, usual: number, most: number];
  make(password: string, salt: string, rounds: number, ident: string): string;
}

const SCHEMES: Record<string, Scheme> = {
  sha512: { salt: [0, 16], rounds: [1000, 656_000, 10_000_000], make: (...args) => shaCrypt('sha512', ...args) },
  sha256: { salt: [0, 16], rounds: [1000, 535_000, 10_000_000], make: (...args) => shaCrypt('sha256', ...args) },
  md5: {
    salt: [0, 8],
    rounds: [1000, 1000, 1000],
    // The library takes each character for a byte.
    make: (password, salt) => md5Crypt()(Buffer.from(password).toString('latin1'), `$1$${salt}`),
  },
  bcrypt: {
    salt: [22, 22],
    rounds: [4, 12, 16],
    make(password, salt, rounds, ident) {
      if (!/^2[aby]$/.test(ident)) fail(`bcrypt has no ident '${ident}'.`, 'Use 2a, 2b or 2y.');
      return bcrypt().hashSync(password, `$${ident}$${String(rounds).padStart(2, '0')}$${salt}`);
    },
  },
};

const schemeOf = (name: string) =>
  choose('password hash', name.replace(/_crypt$/, '').replace('blowfish', 'bcrypt'), SCHEMES);

export function makeSalt(scheme: string, size?: number): string {
  const [, most] = schemeOf(scheme).salt;
  return new Random().text(ALPHABET, Math.min(size ?? most, most + 1));
}

/** Every host asks for the same hash, and each takes about a second. */
const made = new Map<string, string>();

export function crypt(
  password: string,
  name: string,
  salt: string,
  options: { rounds?: number | undefined; ident?: string | undefined },
): string {
  const scheme = schemeOf(name);
  const [[shortest, longest], [fewest, usual, most]] = [scheme.salt, scheme.rounds];
  const { rounds = usual, ident = '2b' } = options;
  if (!new RegExp(`^[./\\dA-Za-z]{${shortest},${longest}}$`).test(salt)) {
    fail(`The salt does not fit ${name}.`, `Give ${shortest} to ${longest} letters, digits, dots or slashes.`);
  }
  if (rounds < fewest || rounds > most) fail(`${name} takes from ${fewest} to ${most} rounds.`);
  if (password.length > LONGEST_PASSWORD || password.includes('\0')) {
    fail(`A password cannot hold NUL or more than ${LONGEST_PASSWORD} characters.`);
  }
  const key = [name, salt, rounds, ident, password].join('$');
  if (!made.has(key)) made.set(key, scheme.make(password, salt, rounds, ident));
  return made.get(key) ?? '';
}

/** SHA-crypt, as glibc has it. The packages for it are slow, or wrong for passwords as long as the digest. */
function shaCrypt(
  algorithm: 'sha256' | 'sha512',
  password: string,
  saltText: string,
  rounds: number,
  _ident: string,
): string {
  const digest = (...parts: Buffer[]) => hash(algorithm, Buffer.concat(parts), 'buffer');
  const stretched = (bytes: Buffer, { length }: Buffer) => Buffer.alloc(length, bytes);
  const [key, salt] = [Buffer.from(password), Buffer.from(saltText)];

  const alternate = digest(key, salt, key);
  const bits = key.length === 0 ? [] : [...key.length.toString(2)].reverse();
  let result = digest(key, salt, stretched(alternate, key), ...bits.map((bit) => (bit === '1' ? alternate : key)));
  const p = stretched(digest(Buffer.alloc(key.length ** 2, key)), key);
  const s = stretched(digest(...Array(16 + result.readUInt8(0)).fill(salt)), salt);
  const none = Buffer.alloc(0);
  for (let round = 0; round < rounds; round++) {
    result = digest(round % 2 ? p : result, round % 3 ? s : none, round % 7 ? p : none, round % 2 ? result : p);
  }
  const stated = rounds === IMPLIED_ROUNDS ? '' : `rounds=${rounds}$`;
  return `$${algorithm === 'sha256' ? 5 : 6}$${stated}${saltText}$${encode(result)}`;
}

/** Bytes go in threes, one from each third of the digest, and each three is turned one place further than the last. */
function encode(digest: Buffer): string {
  const third = Math.floor(digest.length / 3);
  const turn = digest.length === 64 ? 1 : 2;
  const groups = Array.from({ length: third }, (_, at) =>
    [0, 1, 2].map((place) => at + third * ((place + at * turn) % 3)),
  );
  groups.push(digest.length === 64 ? [63] : [31, 30]);
  return groups
    .flatMap((group) => {
      const number = group.reduce((sum, at) => sum * 256 + digest.readUInt8(at), 0);
      return Array.from({ length: group.length + 1 }, (_, place) => ALPHABET[(number >> (6 * place)) % 64]);
    })
    .join('');
}
