import { setTimeout } from 'node:timers/promises';
import { written } from '../playbook/fields.ts';
import type { Condition } from '../playbook/tree.ts';
import { TaskError } from '../source/errors.ts';
import { withVariables } from './scope.ts';
import type { Acted, Turn } from './turn.ts';
import { amountOf, firstUnmet } from './values.ts';
import { fromError, fromPerformed, registered, skipped, type Verdict } from './verdict.ts';

const DEFAULT_RETRIES = 3;
const DEFAULT_DELAY_SECONDS = 5;

export async function pause(seconds: number, { place }: Turn): Promise<void> {
  await setTimeout(seconds * 1000, undefined, { signal: place.run.options.signal });
  if (place.run.ending) throw new TaskError('The run was stopped.');
}

const quoted = (conditions: readonly Condition[]) => conditions.map(({ test }) => written(test)).join(' and ');

/** These conditions read the result under the name that it is about to be registered as. */
function holdOf(conditions: readonly Condition[], verdict: Verdict, { task, scope }: Turn): boolean {
  const result = task.register === undefined ? new Map() : new Map([[task.register, registered(verdict)]]);
  return firstUnmet(conditions, withVariables(result, scope)) === undefined;
}

/** A task that could not do its work is still for `failed_when` and `until` to judge; a faulty one is not. */
async function tryOnce(turn: Turn, act: () => Promise<Acted>): Promise<Verdict> {
  const { changedWhen, failedWhen, position } = turn.task;
  const verdict = await act().then(
    (performed) => fromPerformed(performed, turn),
    (error) => (error instanceof TaskError ? fromError(error, turn) : Promise.reject(error)),
  );
  if (verdict.skipped) return verdict;
  try {
    if (changedWhen.length > 0) verdict.changed = holdOf(changedWhen, verdict, turn);
    if (failedWhen.length === 0) return verdict;
    const failed = holdOf(failedWhen, verdict, turn);
    const fields = { ...(verdict.problem && { msg: verdict.problem.message }), ...verdict.fields };
    const problem = verdict.problem ?? { message: `failed_when holds: ${quoted(failedWhen)}`, position };
    return { ...verdict, fields: { ...fields, failed_when_result: failed }, problem: failed ? problem : undefined };
  } catch (error) {
    // A result that lacks what a condition reads is better explained by the failure that left it out.
    return { ...verdict, problem: verdict.problem ?? fromError(error, turn).problem };
  }
}

async function tryUntil(turn: Turn, act: () => Promise<Acted>): Promise<Verdict> {
  const { task, scope, host } = turn;
  const { run } = turn.place;
  const retries = amountOf('retries', task.retries, scope) ?? DEFAULT_RETRIES;
  if (retries === 0) return tryOnce(turn, act);
  const delay = amountOf('delay', task.delay, scope) ?? DEFAULT_DELAY_SECONDS;
  for (let attempts = 1; ; attempts++) {
    const tried = await tryOnce(turn, act);
    if (tried.skipped) return tried;
    const verdict = { ...tried, fields: { ...tried.fields, attempts } };
    if (task.until.length > 0 ? holdOf(task.until, verdict, turn) : !verdict.problem) return verdict;

    if (attempts > retries || run.stopped) {
      const awaited = task.until.length > 0 ? `waiting until ${quoted(task.until)}` : 'trying';
      const gaveUp = `Gave up ${awaited} after ${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}.`;
      const message = [gaveUp, verdict.problem?.message].filter(Boolean).join('\n');
      const problem = { position: task.position, ...verdict.problem, message };
      // Ansible does not count the last attempt.
      return { ...verdict, fields: { ...verdict.fields, attempts: Math.max(attempts - 1, 1) }, problem };
    }
    verdict.performed?.undo?.();
    run.emit({ type: 'progress', host, text: `attempt ${attempts} of ${retries + 1} fell short; next in ${delay} s` });
    await pause(delay, turn);
  }
}

export function skipIfUnmet({ place, scope }: Turn): Verdict | undefined {
  const unmet = firstUnmet(place.frame.conditions, scope);
  return unmet && skipped({ skip_reason: 'Conditional result was False', false_condition: written(unmet.test) });
}

/** Checks a turn's conditions, acts, judges the result, and tries again if the task says so. */
export async function attempt(turn: Turn, act: () => Promise<Acted>): Promise<Verdict> {
  const { until, retries } = turn.task;
  try {
    return skipIfUnmet(turn) ?? (await (until.length > 0 || retries !== undefined ? tryUntil : tryOnce)(turn, act));
  } catch (error) {
    return fromError(error, turn);
  }
}
