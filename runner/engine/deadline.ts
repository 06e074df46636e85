import { after } from '../connection/patience.ts';
import type { Shell } from '../connection/shell.ts';
import type { TaskContext } from '../modules/module.ts';
import type { Performed } from '../modules/perform.ts';
import { TaskError } from '../source/errors.ts';
import { isAbort } from './verdict.ts';

/** A request's own time runs out just after the task's, so that it is the task's that gets the blame. */
const MARGIN_SECONDS = 0.05;

/**
 * Ends the work's requests and waits when the time is up, and then throws what `late` makes. The work is never
 * abandoned, so nothing of it goes on behind the next task.
 */
export async function within(
  seconds: number,
  context: TaskContext,
  work: (context: TaskContext) => Promise<Performed>,
  late: () => Error,
): Promise<Performed> {
  const deadline = new AbortController();
  const timer = after(seconds, () => deadline.abort());
  const end = performance.now() / 1000 + seconds + MARGIN_SECONDS;
  const timed = (shell: Shell): Shell => ({
    async run(request) {
      deadline.signal.throwIfAborted();
      const left = Math.max(end - performance.now() / 1000, MARGIN_SECONDS);
      return shell.run({ ...request, timeoutSeconds: Math.min(request.timeoutSeconds || left, left) });
    },
  });
  const signal = AbortSignal.any([context.signal, deadline.signal]);
  try {
    const performed = await work({
      ...context,
      shell: timed(context.shell),
      controller: timed(context.controller),
      signal,
    });
    if (performed.failure === undefined || !deadline.signal.aborted) return performed;
  } catch (error) {
    if (!deadline.signal.aborted || !(error instanceof TaskError || isAbort(error))) throw error;
  } finally {
    clearTimeout(timer);
  }
  throw late();
}
