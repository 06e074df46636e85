import { ExitCode } from '../engine/options.ts';

/** Under npx one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const SAME_SIGNAL_MS = 50;

/** The first signal lets the running steps finish; the second does not wait for them. */
export function watchInterrupts(interrupt: AbortController, say: (text: string) => void): void {
  let first: number | undefined;
  const stop = () => {
    if (first === undefined) {
      say('Interrupted. Stopping after the running steps; Ctrl-C again quits.');
      interrupt.abort();
      first = Date.now();
    } else if (Date.now() - first > SAME_SIGNAL_MS) process.exit(ExitCode.interrupted);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
}
