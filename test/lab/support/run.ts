import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

export type Result = { status: number; stdout: string; stderr: string; output: string };
export type RunOptions = Pick<SpawnOptions, 'cwd' | 'env'> & {
  stdin?: string | Buffer;
  echo?: boolean;
  /** Called with all the output so far, whenever there is more. */
  watch?: (output: string, child: ChildProcess) => void;
};

/** A status as a shell reports it: a death by signal is 128 plus the signal's number. */
export function exitStatus(code: number | null, signal: NodeJS.Signals): number {
  return code ?? 128 + constants.signals[signal];
}

/** Runs a program to its end. `output` is both streams in the order they arrived; `echo` also shows them live. */
export async function run(
  [program, ...args]: string[],
  { stdin, echo, watch, ...options }: RunOptions = {},
): Promise<Result> {
  const child = spawn(program, args, options);
  const seen = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      seen[stream] += text;
      seen.output += text;
      if (echo) process[stream].write(text);
      watch?.(seen.output, child);
    });
  }
  // A program may end without reading its input; its status tells the rest.
  child.stdin.on('error', () => {}).end(stdin);
  const [code, signal] = await once(child, 'close');
  return { status: exitStatus(code, signal), ...seen };
}

/** The trimmed standard output of something that has to succeed. */
export function outputOf({ status, stdout, stderr }: Result, what: string): string {
  if (status !== 0) throw new Error(`${what} ended with status ${status}\n${stderr || stdout}`);
  return stdout.trim();
}
