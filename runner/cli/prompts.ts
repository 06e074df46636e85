import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ReadStream, WriteStream } from 'node:tty';
import type { RunOptions } from '../engine/options.ts';
import { linesOf } from '../report/text.ts';

const ANSWER_MINUTES = 10;

interface Terminal {
  input: ReadStream;
  output: WriteStream;
}

/**
 * Questions go to the terminal itself, so that they are seen when the output is redirected. A pipe on standard input
 * means that nobody is there, unless it is known to hold data.
 */
export function terminalAsker(interrupted = new AbortController().signal, holdsData = false): RunOptions['ask'] {
  if (!process.stdin.isTTY && !holdsData) return undefined;
  try {
    const output = new WriteStream(openSync('/dev/tty', 'w'));
    const input = process.stdin.isTTY ? process.stdin : new ReadStream(openSync('/dev/tty', 'r'));
    return (question, secret) => ask({ input, output }, question, secret, interrupted);
  } catch {
    // The process has no controlling terminal.
    return undefined;
  }
}

/** An interrupt, the end of input and a missed deadline all give the empty answer, which confirms nothing. */
function ask(
  { input, output }: Terminal,
  question: string,
  secret: boolean,
  interrupted: AbortSignal,
): Promise<string> {
  if (interrupted.aborted) return Promise.resolve('');
  const lines = linesOf(question);
  const prompt = `${lines.pop()} `;
  // Without an output, readline still edits the line but echoes none of it.
  const reader = createInterface({
    input,
    output: secret ? undefined : output,
    terminal: true,
    prompt,
  });
  output.write([...lines, secret ? prompt : ''].join('\n'));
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
      if (secret || answer === undefined) output.write('\n');
      resolve(answer ?? '');
    });
  });
}
