import { setTimeout } from 'node:timers/promises';
import { settlesWithin } from '../connection/patience.ts';
import { detach, forget, type Job, lookIn, newJob, outOfTime, remember, withJob } from '../modules/control/jobs.ts';
import type { Module, TaskContext } from '../modules/module.ts';
import { carryOut, judge, type Performed, prepare, scriptsOf, shown } from '../modules/perform.ts';
import { BatonError, InputError, TaskError, UnreachableError } from '../source/errors.ts';
import type { JsonObject } from '../source/value.ts';
import { within } from './deadline.ts';
import { taskShell } from './shell.ts';
import type { Run } from './state.ts';
import type { Turn } from './turn.ts';
import { amountOf } from './values.ts';

const DEFAULT_POLL_SECONDS = 15;
/** Ansible lets a job that nobody waits for overstay by this much, and `sleep 5 && reboot` with `async: 1` relies on it. */
const GRACE_SECONDS = 10;
const FIRST_LOOK_MS = 50;
const LONGEST_GAP_MS = 1000;

/** A job may take the network down or restart sshd, so a lost connection is only a reason to look again. */
async function awaitJob(job: Job, seconds: number, context: TaskContext): Promise<Performed> {
  const end = Date.now() + (seconds + GRACE_SECONDS) * 1000;
  context.progress(`job ${job.id}, for up to ${seconds} s`);
  let performed: Performed | undefined;
  for (let gap = FIRST_LOOK_MS; ; gap = Math.min(gap * 2, LONGEST_GAP_MS)) {
    await setTimeout(gap, undefined, { signal: context.signal });
    try {
      performed ??= await lookIn(job, context.shell);
      if (performed) {
        await forget(job, context.shell);
        return performed;
      }
    } catch (error) {
      if (!(error instanceof UnreachableError) || Date.now() > end) throw error;
      await context.reconnect();
    }
    if (Date.now() > end) return performed ?? outOfTime(job);
  }
}

/** `async` and `poll`. Scripts run on the host by themselves; other work goes on in Baton, in a shell of its own. */
export async function runAsync(module: Module, args: JsonObject, context: TaskContext, turn: Turn, seconds: number) {
  const { task, scope, place } = turn;
  if (module.once) throw new InputError(`${task.action} cannot run with "async".`, { remedy: 'Leave it out.' });
  const poll = amountOf('poll', task.poll, scope) ?? DEFAULT_POLL_SECONDS;
  // Ansible learns that the time is up only when it next polls.
  const limit = poll > 0 ? Math.ceil(seconds / poll) * poll : seconds + GRACE_SECONDS;
  const job = newJob(context);

  const prepared = 'apply' in module ? undefined : await prepare(module, args, context);
  const scripts = prepared && !context.check ? scriptsOf(prepared) : [];
  if (prepared && scripts.length > 0) {
    await detach(job, scripts, limit, context.shell);
    remember(job, { judge: (replies) => shown(judge(prepared, replies), context) });
    if (poll > 0) return awaitJob(job, limit, context);
  } else {
    const own = poll > 0 ? context : { ...context, shell: taskShell(turn, job.id), progress() {} };
    const work = async (timed: TaskContext) => carryOut(prepared ?? (await prepare(module, args, timed)), timed);
    const working = within(limit, own, work, () => new TaskError(outOfTime(job).failure ?? ''));
    if (poll > 0) return withJob(job, await working);
    remember(job, {});
    const failed = (error: unknown): Performed => {
      if (!(error instanceof BatonError) && !context.signal.aborted) place.run.stop(error);
      return { steps: [], failure: (error as Error).message };
    };
    place.run.background.push(working.catch(failed).then((performed) => remember(job, { performed })));
  }
  return withJob(job, { steps: [{ summary: 'start a background job' }] }, false);
}

export async function finishBackground(run: Run): Promise<void> {
  if (run.background.length === 0 || run.stopped) return;
  const done = Promise.all(run.background);
  if (await settlesWithin(1, done)) return;
  run.emit({ type: 'notice', text: 'Waiting for tasks with "poll: 0" that need Baton until they are done.' });
  await done;
}
