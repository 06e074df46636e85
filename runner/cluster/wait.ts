import { setTimeout as sleep } from 'node:timers/promises';
import { TaskError } from '../source/errors.ts';

export interface Patience {
  seconds: number;
  signal: AbortSignal;
  progress(text: string): void;
}

const POLL_MILLISECONDS = 400;

/**
 * Asks until nothing is pending. `pending` says what still stands in the way; `explain` adds the likely cause once
 * the deadline has passed.
 */
export async function waitFor(
  what: string,
  patience: Patience,
  pending: () => Promise<string | undefined>,
  explain?: () => Promise<string>,
): Promise<void> {
  const deadline = Date.now() + patience.seconds * 1000;
  for (let obstacle = await pending(); obstacle !== undefined; obstacle = await pending()) {
    if (patience.signal.aborted) throw new TaskError(`Interrupted while waiting for ${what}.`);
    if (Date.now() >= deadline) {
      const message = [`Gave up after ${patience.seconds} s of waiting for ${what}: ${obstacle}`, await explain?.()];
      throw new TaskError(message.filter(Boolean).join('\n'), {
        remedy: 'Mend the cause and run the same command again. k3s_timeout sets how long Baton waits.',
      });
    }
    patience.progress(`waiting for ${what}: ${obstacle}`);
    await sleep(POLL_MILLISECONDS);
  }
}

/** For use in `pending`: the failure's message, or undefined if the attempt worked. */
export async function obstacleTo(attempt: Promise<unknown>): Promise<string | undefined> {
  try {
    await attempt;
    return undefined;
  } catch (error) {
    if (error instanceof TaskError) return error.message;
    throw error;
  }
}
