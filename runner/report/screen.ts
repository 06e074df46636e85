import type { Activity } from './spinner.ts';

export interface Sink {
  write(text: string): unknown;
}

/** Gives the terminal to one thing at a time: lines, the spinner or a prompt. */
export class Screen {
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private spinner: { stop: AbortController; stopped: Promise<void> } | undefined;

  constructor(
    private readonly stdout: Sink,
    readonly stderr: Sink,
  ) {}

  print(lines: readonly string[], sink = this.stdout): void {
    if (lines.length === 0) return;
    const write = () => sink.write(`${lines.join('\n')}\n`);
    if (this.waiting === 0 && !this.spinner) write();
    else void this.alone(write);
  }

  /** Runs after all that was printed before, and holds back what is printed meanwhile. */
  alone<T>(work: () => T | Promise<T>): Promise<T> {
    this.waiting++;
    this.spinner?.stop.abort();
    const done = Promise.all([this.queue, this.spinner?.stopped])
      .then(work)
      .finally(() => this.waiting--);
    this.queue = done.catch(() => {});
    return done;
  }

  /** Shows the spinner, if nothing else needs the terminal, until something does or the activity ends. */
  spin(activity: () => Activity | undefined): void {
    if (this.spinner || this.waiting > 0) return;
    const stop = new AbortController();
    const stopped = import('./spinner.ts')
      .then(({ spin }) => spin(activity, stop.signal))
      .finally(() => {
        this.spinner = undefined;
      });
    this.spinner = { stop, stopped };
  }
}
