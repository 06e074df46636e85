import { randomUUID } from 'node:crypto';
import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isVaultFile, reasonOf } from '../../source/text-file.ts';
import type { Value } from '../../source/value.ts';
import { any, nullable, optional, string, text } from '../builtins/define.ts';
import { expandHome, kindOf, playbookFolder, readData } from '../controller.ts';
import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { crypt, makeSalt } from '../python/crypt.ts';
import { Random } from '../python/random.ts';
import { toText } from '../python/text.ts';
import { perTerm, wholeNumber } from './terms.ts';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const LETTERS = LOWER + LOWER.toUpperCase();
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';
const WHITESPACE = ' \t\n\r\v\f';
/** Python's names for them. */
const ALPHABETS = new Map(
  Object.entries({
    ascii_letters: LETTERS,
    ascii_lowercase: LOWER,
    ascii_uppercase: LOWER.toUpperCase(),
    digits: DIGITS,
    hexdigits: `${DIGITS}abcdefABCDEF`,
    octdigits: DIGITS.slice(0, 8),
    punctuation: PUNCTUATION,
    whitespace: WHITESPACE,
    printable: DIGITS + LETTERS + PUNCTUATION + WHITESPACE,
  }),
);

/** In text, two commas stand for a comma. As in Ansible, quotes are never used. */
function alphabet(chars: Value): string {
  const written = toText(chars);
  const parts = Array.isArray(chars) ? chars.map(toText) : [written.includes(',,') ? ',' : '', ...written.split(',')];
  return parts
    .map((part) => ALPHABETS.get(part) ?? part)
    .join('')
    .replace(/["']/g, '');
}

/** Never leaves half a file, and lets no new password take the place of one that another run has just made. */
function store(path: string, line: string, isNew: boolean): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${line}\n`, { mode: 0o600, flush: true });
    (isNew ? linkSync : renameSync)(draft, path);
  } catch (error) {
    if (isNew && kindOf(path)) return;
    fail(`Cannot keep the password in ${path}: ${reasonOf(error)}.`, 'Name a file in a folder that you may write to.');
  } finally {
    if (kindOf(draft)) rmSync(draft);
  }
}

export const password = perTerm(
  {
    length: optional(wholeNumber, 20),
    chars: optional({ read: alphabet }, `${LETTERS}${DIGITS}.,:-_`),
    encrypt: nullable(string),
    ident: nullable(text),
    seed: nullable(any),
  },
  ({ key, length, chars, encrypt, ident, seed }, context) => {
    checkLimit('items', length);
    const path = resolve(playbookFolder(context), expandHome(key));
    const isKept = path !== '/dev/null';
    const fresh = () => new Random(seed).text(chars, length) + (encrypt ? ` salt=${makeSalt(encrypt)}` : '');
    if (isKept && !kindOf(path)) store(path, fresh(), true);

    const line = isKept ? readData(path).trimEnd() : fresh();
    const [, plain = '', kept, keptIdent] = /^(.*?)(?: salt=(\S+)(?: ident=(\S+))?)?$/s.exec(line) ?? [];
    if (!encrypt) return [plain];
    const salt = kept ?? makeSalt(encrypt);
    if (!kept && isVaultFile(path))
      fail(`${path} is a vault, so a salt cannot be added to it.`, 'Put " salt=" and one after the password.');
    if (!kept) store(path, `${plain} salt=${salt}`, false);
    return [crypt(plain, encrypt, salt, { ident: keptIdent ?? ident })];
  },
);
