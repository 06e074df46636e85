import { isUtf8 } from 'node:buffer';
import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { attributesOf, Callable, Marker } from './markers.ts';
import { ascii, toText } from './text.ts';

/** Well-formed UTF-8 characters of several bytes, as Latin-1 reads them; or else, in the group, one stray byte. */
const BEYOND_ASCII =
  /(?:[\xc2-\xdf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|([\x80-\xff])/g;
const STRAY = /([\udc80-\udcff])/u;
const STRAY_BASE = 0xdc00;

/** A byte that is not UTF-8 becomes a lone surrogate, as in Python, which `encode` turns back. */
export function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(BEYOND_ASCII, (character, stray?: string) =>
      stray ? String.fromCharCode(STRAY_BASE + stray.charCodeAt(0)) : Buffer.from(character, 'latin1').toString(),
    );
}

export function encode(text: string): Buffer {
  const parts = text.split(STRAY);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')));
}

interface Codec {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

function singleBytes(outside: RegExp): Codec {
  const checked = (text: string) =>
    outside.test(text) ? fail('The text does not fit the encoding.', 'Use utf-8.') : text;
  return {
    encode: (text) => Buffer.from(checked(text), 'latin1'),
    decode: (bytes) => checked(bytes.toString('latin1')),
  };
}

const latin1 = singleBytes(/[\u0100-\uffff]/);
const CODECS: Record<string, Codec> = {
  utf8: { encode, decode },
  utf16le: { encode: (text) => Buffer.from(text, 'utf16le'), decode: (bytes) => bytes.toString('utf16le') },
  latin1,
  iso88591: latin1,
  ascii: singleBytes(/\P{ASCII}/u),
};

export const codec = (name: string) => choose('encoding', name.toLowerCase().replace(/[-_]/g, ''), CODECS);

/** What `str.encode` gives. */
export class Bytes extends Marker {
  readonly typeName = 'bytes';

  constructor(readonly bytes: Buffer) {
    super();
  }

  override attribute = attributesOf({
    decode: () =>
      new Callable(([name], named) => codec(toText(name ?? named.get('encoding') ?? 'utf8')).decode(this.bytes)),
    hex: () => new Callable(() => this.bytes.toString('hex')),
  });
  override text = () => `b${ascii(this.bytes.toString('latin1'))}`;
  override data = () => decode(this.bytes);
  override compare = (other: Value) => (other instanceof Bytes ? this.bytes.compare(other.bytes) : undefined);
}

export function toBytes(value: Value, encoding = 'utf8'): Buffer {
  return value instanceof Bytes ? value.bytes : codec(encoding).encode(toText(value));
}
