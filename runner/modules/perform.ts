import type { Reply } from '../connection/shell.ts';
import { TaskError } from '../source/errors.ts';
import type { JsonObject } from '../source/value.ts';
import type { ActingModule, Decision, Module, Outcome, ShellModule, ShellStep, Step, TaskContext } from './module.ts';
import { failureOf } from './steps.ts';

/** The steps are those taken, or in check mode those that would be. The task has changed exactly when there are any. */
export type Performed = Outcome & { steps: Step[] };

/** A task that has been probed and decided. Nothing has been written or waited for, so it may be thrown away. */
export interface Prepared {
  module: Module;
  args: JsonObject;
  state: unknown;
  decision: Decision<Step>;
}

/** Hosts that delegate an edit of one file overtake each other, and one of them gets through in each round. */
const MOST_ROUNDS = 500;

export async function perform(module: Module, args: JsonObject, task: TaskContext): Promise<Performed> {
  return carryOut(await prepare(module, args, task), task);
}

/** The read-only half. Calls made without awaiting in between share a round trip. */
export async function prepare(module: Module, args: JsonObject, task: TaskContext): Promise<Prepared> {
  // The module's schema has vouched for the arguments.
  const state = await module.probe(args as never, task);
  return { module, args, state, decision: module.decide(args as never, state) };
}

/** The half that writes, unless the task is in check mode. */
export async function carryOut(prepared: Prepared, task: TaskContext): Promise<Performed> {
  return shown(await takeSteps(prepared, task, 1), task);
}

/** Scripts and payloads may hold secrets, so they go no further. */
export function shown({ steps, done = [], ...outcome }: Decision<Step>, task: TaskContext): Performed {
  const brief = ({ summary, diff }: Step) => (task.diff && diff ? { summary, diff } : { summary });
  return { ...outcome, steps: [...done, ...steps].map(brief) };
}

/** The scripts that carrying a task out comes to, if it is that kind of task. */
export function scriptsOf({ module, decision }: Prepared): ShellStep[] {
  const takesNone = 'apply' in module || decision.failure !== undefined || decision.skip !== undefined;
  return takesNone ? [] : (decision.steps as ShellStep[]);
}

/** What a task came to, from the replies to its scripts. Those after the first that failed have none. */
export function judge(prepared: Prepared, replies: Reply[]): Performed {
  const { args, state, decision } = prepared;
  const module = prepared.module as ShellModule<never, unknown>;
  const steps = decision.steps.slice(0, replies.length);
  const last = replies.at(-1);
  if (last && last.status !== 0 && !module.conclude) {
    return { ...decision, failure: failureOf((steps.pop() as Step).summary, last), steps };
  }
  const outcome = module.conclude?.(args as never, state, replies) ?? {};
  return merge({ ...decision, steps: outcome.unchanged ? [] : steps }, outcome);
}

async function takeSteps(prepared: Prepared, task: TaskContext, round: number): Promise<Performed> {
  const { module, args, decision } = prepared;
  if (decision.failure !== undefined || decision.skip !== undefined) return { ...decision, steps: [] };
  if (task.check || decision.steps.length === 0) return decision;
  if ('apply' in module) return applySteps(module, decision, task);
  const replies: Reply[] = [];
  for (const step of scriptsOf(prepared)) {
    const reply = await task.shell.run(step);
    if (reply.status === step.staleStatus && round < MOST_ROUNDS) {
      return takeSteps(await prepare(module, args, task), task, round + 1);
    }
    replies.push(reply);
    if (reply.status !== 0) break;
  }
  return judge(prepared, replies);
}

function merge(performed: Performed, { unchanged: _, taken: __, ...later }: Outcome): Performed {
  return { ...performed, ...later, ...(later.result && { result: { ...performed.result, ...later.result } }) };
}

async function applySteps(
  module: ActingModule<never, unknown, Step>,
  decision: Decision<Step>,
  task: TaskContext,
): Promise<Performed> {
  let performed: Performed = { ...decision, steps: [] };
  for (const step of decision.steps) {
    task.progress(step.summary);
    try {
      const outcome: Outcome = (await module.apply(step, task)) ?? {};
      performed = merge(performed, outcome);
      if (outcome.failure !== undefined) break;
      if (!outcome.unchanged) performed.steps.push(outcome.taken ?? step);
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      return { ...performed, failure: [error.message, error.remedy].filter(Boolean).join('\n') };
    }
  }
  return performed;
}
