import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { WriteStream } from 'node:tty';
import type { RunOptions } from '../engine/options.ts';
import { linesOf } from '../report/text.ts';
import { InputError } from '../source/errors.ts';
import type { RunFlags } from './run.ts';

const ANSWER_MINUTES = 10;
let terminal: WriteStream | undefined;

/** Questions go to the terminal itself, so that they are seen when the output is redirected. */
export function hasTerminal(): boolean {
  try {
    if (process.stdin.isTTY) terminal ??= new WriteStream(openSync('/dev/tty', 'w'));
  } catch {
    // The process has no controlling terminal.
  }
  return terminal !== undefined;
}

/** An interrupt, the end of input and a missed deadline all give the empty answer, which confirms nothing. */
export function askAtTerminal(question: string, secret: boolean, interrupted: AbortSignal): Promise<string> {
  if (interrupted.aborted) return Promise.resolve('');
  const lines = linesOf(question);
  const prompt = `${lines.pop()} `;
  // Without an output, readline still edits the line but echoes none of it.
  const reader = createInterface({
    input: process.stdin,
    output: secret ? undefined : terminal,
    terminal: true,
    prompt,
  });
  terminal?.write([...lines, secret ? prompt : ''].join('\n'));
  reader.prompt();

  return new Promise((resolve) => {
    let answer: string | undefined;
    const close = () => reader.close();
    const deadline = setTimeout(close, ANSWER_MINUTES * 60_000);
    interrupted.addEventListener('abort', close);
    reader.once('line', (line) => {
      answer = line;
      close();
    });
    reader.once('SIGINT', () => {
      close();
      // The run must know of the interrupt before it sees the empty answer.
      if (!process.emit('SIGINT')) process.kill(process.pid, 'SIGINT');
    });
    reader.once('close', () => {
      clearTimeout(deadline);
      interrupted.removeEventListener('abort', close);
      if (secret || answer === undefined) terminal?.write('\n');
      resolve(answer ?? '');
    });
  });
}

type Passwords = Pick<RunOptions, 'password' | 'becomePassword'>;

/** Answers `-k` and then `-K`. Without a terminal, each is one line of standard input. */
export async function readPasswords(flags: RunFlags, ask: RunOptions['ask']): Promise<Passwords> {
  if (!flags.askPass && !flags.askBecomePass) return {};
  const reader = ask ? undefined : createInterface({ input: process.stdin, signal: AbortSignal.timeout(60_000) });
  const lines = reader?.[Symbol.asyncIterator]();
  const read = async (name: string, fallback?: string): Promise<string> => {
    const question = fallback ? `${name} password [the SSH password]:` : `${name} password:`;
    const answer = ask ? await ask(question, true) : (await lines?.next())?.value;
    if (answer !== undefined) return answer || (fallback ?? '');
    throw new InputError(`There is no terminal to ask for the ${name} password, and standard input gave none.`, {
      remedy: 'Pipe it in as one line, or run Baton at a terminal.',
    });
  };
  try {
    const password = flags.askPass ? await read('SSH') : undefined;
    const becomePassword = flags.askBecomePass ? await read('BECOME', password) : undefined;
    return { password: password || undefined, becomePassword: becomePassword || undefined };
  } finally {
    reader?.close();
  }
}
