import { InputError, type Position } from '../source/errors.ts';

export const MAX_HOSTS = 100_000;
export const MAX_NAME_CHARACTERS = 2000;

const WITH_PORT = /^(?:\[(.*)\]|((?:[^:[\]]|\[[^\]]*\])+)):(\d+)$/;
const NUMBERS = /^(\d*):(\d+)(?::([1-9]\d*))?$/;
const LETTERS = /^([a-z]):([a-z])(?::([1-9]\d*))?$/i;
const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** A leading dash would be an option to ssh. Scripts and `add_host` give names that no other rule applies to. */
export function checkHostName(name: string, position?: Position): void {
  if (!/^$|^-|\p{C}/u.test(name)) return;
  throw new InputError('A host name cannot be empty, start with "-" or hold control characters.', { position });
}

/** The hosts that a name such as `w[01:20]:2222` stands for. */
export function expandHosts(pattern: string, position?: Position): { names: string[]; port: bigint | undefined } {
  const refuse = (message: string, remedy: string) => new InputError(message, { position, remedy });
  if (pattern.length > MAX_NAME_CHARACTERS) {
    throw refuse(`A host name can have ${MAX_NAME_CHARACTERS} characters.`, 'Put each host on a line of its own.');
  }
  const [, bracketed, plain, port] = WITH_PORT.exec(pattern) ?? [];
  if (port && (Number(port) < 1 || Number(port) > 65_535)) throw refuse(`${port} is not a port.`, 'Use 1 to 65535.');

  const name = bracketed ?? plain ?? pattern;
  const outsideRanges = name.replace(/\[[^[\]]*\]/g, '0');
  // A stray word could be a password, so the name is not repeated.
  if (/^$|^-|^[^:]*:[^:]*$|[\s\p{C}=,[\]{}]/u.test(outsideRanges)) {
    throw refuse('This is not a host name.', 'Write NAME or NAME:PORT, with no spaces, commas, "=" or leading "-".');
  }

  let names = [''];
  for (const [index, part] of name.split(/[[\]]/).entries()) {
    const range = index % 2 === 1 ? parseRange(part) : { count: 1, at: () => part };
    if (!range) throw refuse(`[${part}] is not a range.`, 'Write it upwards, as [1:9], [01:20], [1:9:2] or [a:f].');
    if (names.length * range.count > MAX_HOSTS) {
      throw refuse(`${pattern} stands for more than ${MAX_HOSTS} hosts.`, 'Make the range smaller.');
    }
    names = names.flatMap((start) => Array.from({ length: range.count }, (_, step) => start + range.at(step)));
  }
  return { names, port: port ? BigInt(port) : undefined };
}

function parseRange(text: string): { count: number; at(index: number): string } | undefined {
  const letters = LETTERS.exec(text);
  const [, from = '', to, stride = '1'] = letters ?? NUMBERS.exec(text) ?? [];
  if (to === undefined) return undefined;
  const [first, last] = letters ? [ALPHABET.indexOf(from), ALPHABET.indexOf(to)] : [Number(from), Number(to)];
  const width = /^0\d/.test(from) ? from.length : 0;
  if (first > last || (width > 0 && to.length !== width)) return undefined;
  const spell = (value: number) => (letters ? ALPHABET.charAt(value) : String(value).padStart(width, '0'));
  return {
    count: Math.floor((last - first) / Number(stride)) + 1,
    at: (index) => spell(first + index * Number(stride)),
  };
}
