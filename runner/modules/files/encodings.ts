import { InputError, TaskError } from '../../source/errors.ts';
import { decode, encode } from '../../template/python/bytes.ts';

export interface Codec {
  decode(bytes: Buffer): string;
  /** Throws rather than lose a character. */
  encode(text: string): Buffer;
}

/** By Python's name for it. */
export async function codecFor(name = 'utf-8'): Promise<Codec> {
  if (/^utf[-_]?8$/i.test(name)) return { decode, encode };
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(name)) throw new InputError(`"${name}" is not an encoding that Baton knows.`);
  return {
    decode: (bytes) => iconv.decode(bytes, name),
    encode(text) {
      const bytes = iconv.encode(text, name);
      if (iconv.decode(bytes, name) === text && !text.includes('\uFFFD')) return bytes;
      throw new TaskError(`The text holds a character that ${name} does not have.`, {
        remedy: 'Check that it is the right encoding.',
      });
    },
  };
}
