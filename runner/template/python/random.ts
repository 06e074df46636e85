import { createHash, randomBytes } from 'node:crypto';
import type MersenneTwister from 'mersenne-twister';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { library } from '../library.ts';
import { absolute, bitLength } from './numbers.ts';
import { wrongType } from './values.ts';

const twister = library<typeof MersenneTwister>('mersenne-twister');

/** With a seed it draws what Python's `random.Random` would, so that a value made under Ansible stays the same. */
export class Random {
  private readonly nextWord: () => number;

  constructor(seed?: Value) {
    const generator = seed === undefined ? undefined : new (twister())(wordsOf(seed));
    this.nextWord = () => generator?.random_int() ?? randomBytes(4).readUInt32LE();
  }

  below(limit: bigint): bigint {
    if (limit <= 0n) fail('There is nothing to choose from.');
    const size = bitLength(limit);
    for (;;) {
      let drawn = 0n;
      for (let at = 0; at < size; at += 32) {
        drawn |= BigInt(this.nextWord() >>> Math.max(at + 32 - size, 0)) << BigInt(at);
      }
      if (drawn < limit) return drawn;
    }
  }

  choose<T>(items: ArrayLike<T>): T {
    return items[Number(this.below(BigInt(items.length)))] as T;
  }

  text(alphabet: string, length: number): string {
    const choices = [...alphabet];
    return Array.from({ length }, () => this.choose(choices)).join('');
  }

  shuffle(items: Value[]): Value[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = Number(this.below(BigInt(last + 1)));
      [result[last], result[other]] = [result[other] ?? null, result[last] ?? null];
    }
    return result;
  }
}

/** The seed as a number, from its lowest 32 bits up. A text counts with its SHA-512 after it. */
function wordsOf(seed: Value): number[] {
  if (typeof seed === 'string') {
    return wordsOf(BigInt(`0x${Buffer.from(seed).toString('hex')}${createHash('sha512').update(seed).digest('hex')}`));
  }
  if (typeof seed !== 'bigint' && typeof seed !== 'boolean') return wrongType('a string or integer as the seed', seed);
  const hex = absolute(BigInt(seed)).toString(16);
  const words = hex.padStart(Math.ceil(hex.length / 8) * 8, '0').match(/.{8}/g) ?? [];
  return words.map((word) => Number.parseInt(word, 16)).reverse();
}
