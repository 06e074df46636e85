import { BatonError, InputError, RefusedError, UnreachableError } from '../source/errors.ts';
import { type Dict, fromJson, type JsonObject } from '../source/value.ts';
import type { Problem, Report, Status } from './events.ts';
import type { Run } from './state.ts';
import type { Acted, Turn } from './turn.ts';

/** What one turn came to. Unlike a failure, a change is not told by the status alone. */
export interface Verdict {
  fields: JsonObject;
  changed: boolean;
  skipped?: boolean;
  unreachable?: boolean;
  /** No module gave it, so it has the field `failed` only if it did fail. */
  bare?: boolean;
  problem?: Problem | undefined;
  performed?: Acted;
}

export const problemOf = ({ message, remedy, position }: BatonError): Problem => ({ message, remedy, position });

export const skipped = (fields: JsonObject): Verdict => ({ fields, changed: false, skipped: true, bare: true });

export function fromPerformed(performed: Acted, { task }: Turn): Verdict {
  const { result = {}, failure, skip, steps, warnings } = performed;
  if (skip !== undefined) return { ...skipped({ msg: skip, ...result, skip_reason: skip }), bare: false };
  const problem = failure === undefined ? undefined : { message: failure, position: task.position };
  return { fields: warnings?.length ? { ...result, warnings } : result, changed: steps.length > 0, problem, performed };
}

export const isAbort = (error: unknown) => error instanceof Error && error.name === 'AbortError';

export const wasInterrupted = (error: unknown, { options }: Run) => options.signal.aborted && isAbort(error);

/** A task's `timeout` is up. Neither `failed_when` nor `until` has a say in that. */
export class TimedOut extends BatonError {
  constructor(readonly seconds: number) {
    super(`Timed out after ${seconds} second(s).`, { remedy: 'Raise the task\'s "timeout" if it needs longer.' });
  }
}

/** Throws again what is more than this host's failure: a refusal, or a fault in Baton. */
export function fromError(error: unknown, { place, task }: Pick<Turn, 'place' | 'task'>): Verdict {
  if (wasInterrupted(error, place.run))
    return { fields: {}, changed: false, problem: { message: 'Interrupted.', position: task.position } };
  if (!(error instanceof BatonError) || error instanceof RefusedError || error instanceof EndsRun) throw error;
  const problem = { ...problemOf(error), position: error.position ?? task.position };
  const fields = error instanceof TimedOut ? { timedout: { period: error.seconds } } : {};
  return { fields, changed: false, unreachable: error instanceof UnreachableError, problem };
}

/** Bad input that concerns all the hosts at once. */
export class EndsRun extends InputError {}

export function statusOf({ changed, skipped, unreachable, problem }: Verdict): Status {
  if (problem) return unreachable ? 'unreachable' : 'failed';
  if (skipped) return 'skipped';
  return changed ? 'changed' : 'ok';
}

function resultOf({ fields, changed, skipped, unreachable, bare, problem }: Verdict): JsonObject {
  const flags = unreachable ? { unreachable } : (problem || !bare) && { failed: problem !== undefined };
  return { ...(problem && { msg: problem.message }), ...fields, changed, ...flags, ...(skipped && { skipped }) };
}

/** What `register` stores. */
export function registered(verdict: Verdict, item?: Dict): Dict {
  const result = fromJson(resultOf(verdict)) as Dict;
  for (const stream of ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text !== 'string' || result.has(`${stream}_lines`)) continue;
    result.set(`${stream}_lines`, text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r\n?|\n/));
  }
  for (const [name, value] of item ?? []) result.set(name, value);
  return result;
}

export function reportOf(verdict: Verdict, item?: string): Report {
  const { performed, problem, changed } = verdict;
  const steps = changed || problem ? (performed?.steps ?? []) : [];
  return {
    status: statusOf(verdict),
    ...(item !== undefined && { item }),
    steps: steps.map((step) => step.summary),
    diffs: steps.flatMap((step) => step.diff ?? []),
    show: performed?.show,
    included: performed?.included,
    problem,
    result: resultOf(verdict),
  };
}
