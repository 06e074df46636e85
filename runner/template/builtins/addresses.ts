import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { defined } from '../python/markers.ts';

/** An address, and the network around it, as numbers. */
export class Address {
  readonly size: bigint;
  readonly first: bigint;
  readonly last: bigint;

  constructor(
    readonly bits: number,
    readonly value: bigint,
    readonly prefix = bits,
    readonly hasPrefix = true,
  ) {
    this.size = 1n << BigInt(bits - prefix);
    this.first = value - (value % this.size);
    this.last = this.first + this.size - 1n;
  }

  /** The first and last address that a host may have. */
  get usable(): [bigint, bigint] {
    if (this.size === 1n) fail('A single address has no usable range.', 'Give it a prefix, as in 192.0.2.1/24.');
    return this.size === 2n ? [this.first, this.last] : [this.first + 1n, this.last - 1n];
  }

  /** One of its own family. */
  show(value = this.value): string {
    if (value < 0n || value >> BigInt(this.bits)) fail('The result is not an address.');
    if (this.bits === 128 && value >> 32n === 0xffffn) return `::ffff:${new Address(32, value % 2n ** 32n).show()}`;
    return this.native(value).toString();
  }

  cidr(value = this.value): string {
    return `${this.show(value)}/${this.prefix}`;
  }

  /** In its usual spelling, with a prefix if it was given one. */
  whole(): string {
    return this.hasPrefix ? this.cidr() : this.show();
  }

  contains(other: Address): boolean {
    return this.bits === other.bits && this.first <= other.first && other.last <= this.last;
  }

  /** `loopback`, `multicast`, `unicast` for an ordinary public address, and so on. */
  range(): string {
    return this.native(this.value).range();
  }

  private native(value: bigint) {
    return ipaddr.fromByteArray([...Buffer.from(value.toString(16).padStart(this.bits / 4, '0'), 'hex')]);
  }
}

/** With `numbers`, a whole number is an address too, as the filters have it. */
export function parseAddress(source: Value, numbers = true): Address | undefined {
  if (typeof defined(source) !== 'string' && typeof source !== 'bigint') return undefined;
  const [, host = '', length] = /^([^/%]+)(?:\/([\d.]+))?$/.exec(String(source)) ?? [];
  const bytes = isIP(host) ? Buffer.from(ipaddr.parse(host).toByteArray()) : undefined;
  if (!bytes && !(numbers && /^\d{1,39}$/.test(host))) return undefined;
  const value = BigInt(bytes ? `0x${bytes.toString('hex')}` : host);
  const bits = bytes ? bytes.length * 8 : value >> 32n || Number(length) > 32 ? 128 : 32;
  const prefix = length && isIP(length) ? ipaddr.parse(length).prefixLengthFromSubnetMask() : Number(length ?? bits);
  if (prefix === null || !Number.isInteger(prefix) || prefix > bits || value >> 128n) return undefined;
  return new Address(bits, value, prefix, length !== undefined);
}

export const isPublic = (ip: Address) => ip.range() === 'unicast';
export const isPrivate = (ip: Address) => !isPublic(ip) && ip.range() !== 'multicast';
