import { createInterface } from 'node:readline';
import type { RunOptions } from '../engine/options.ts';
import { configured, expandPath } from '../source/config/settings.ts';
import { InputError } from '../source/errors.ts';
import { isProgram, outputOf } from '../source/program.ts';
import { readBytes } from '../source/text-file.ts';
import { isVault } from '../source/vault/cipher.ts';
import { openVault } from '../source/vault/keyring.ts';
import { sourceWarnings } from '../source/warnings.ts';
import type { HostFlags } from './flags.ts';

export type Ask = RunOptions['ask'];

const INPUT_SECONDS = 60;
const WITHOUT_SPACE = /^[ \t-\r]*(.*[^ \t-\r])?/s;
const WITHOUT_LINE_ENDS = /^[\r\n]*(.*[^\r\n])?/s;
let inputLines: AsyncIterator<string> | undefined;

/** Without a terminal, each answer is one line of standard input. */
export async function askPassword(question: string, ask: Ask): Promise<string> {
  if (ask) return ask(`${question}:`, true);
  const reader = () => createInterface({ input: process.stdin, signal: AbortSignal.timeout(INPUT_SECONDS * 1000) });
  inputLines ??= reader()[Symbol.asyncIterator]();
  const { value } = await inputLines.next();
  if (value !== undefined) return value;
  throw new InputError(`There is no terminal to ask for the ${question}, and standard input gave none.`, {
    remedy: 'Pipe it in as one line, or run Baton at a terminal.',
  });
}

/** The password in a file, or the one that a program prints when it is given these words. */
export function readPasswordFile(name: string, words: string[] = []): Buffer {
  const path = expandPath(name);
  const program = isProgram(path);
  const bytes = program ? outputOf(path, words) : readBytes(path, 1);
  const text = (isVault(bytes) ? openVault(bytes, path) : bytes).toString('latin1');
  const [, password] = (program ? WITHOUT_LINE_ENDS : WITHOUT_SPACE).exec(text) ?? [];
  if (!password) throw new InputError(`${path} gives an empty password.`);
  if (/^(?:\xef\xbb\xbf|\xff\xfe)/.test(password)) {
    const warning = `${path} starts with a byte order mark, which counts as part of the password, as in Ansible.`;
    sourceWarnings.emit('warning', warning, undefined);
  }
  return Buffer.from(password, 'latin1');
}

/** The SSH password and then sudo's. A flag beats a setting. */
export async function readPasswords(
  flags: HostFlags,
  ask: Ask,
): Promise<Pick<RunOptions, 'password' | 'becomePassword'>> {
  const read = async (question: string, asked: boolean | undefined, file: string | undefined) => {
    if (asked || file === '-') return askPassword(question, asked ? ask : undefined);
    return file && readPasswordFile(file).toString();
  };
  const askPass = flags.askPass ?? (!flags.connectionPasswordFile && configured('DEFAULT_ASK_PASS'));
  const askBecomePass = flags.askBecomePass ?? (!flags.becomePasswordFile && configured('DEFAULT_BECOME_ASK_PASS'));

  const password = await read(
    'SSH password',
    askPass,
    flags.connectionPasswordFile ?? configured('CONNECTION_PASSWORD_FILE'),
  );
  const fallback = askPass && askBecomePass ? password : undefined;
  const becomePassword = await read(
    fallback && ask ? 'BECOME password [the SSH password]' : 'BECOME password',
    askBecomePass,
    flags.becomePasswordFile ?? configured('BECOME_PASSWORD_FILE'),
  );
  return {
    password: password || undefined,
    becomePassword: becomePassword || fallback || configured('BECOME_PASSWORD'),
  };
}
