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
  const { steps, ...outcome } = await takeSteps(prepared, task, 1);
  // Scripts and payloads may hold secrets, so they go no further.
  return { ...outcome, steps: steps.map(({ summary, diff }) => (task.diff && diff ? { summary, diff } : { summary })) };
}

async function takeSteps(prepared: Prepared, task: TaskContext, round: number): Promise<Performed> {
  const { module, args, decision } = prepared;
  if (decision.failure !== undefined || decision.skip !== undefined) return { ...decision, steps: [] };
  if (task.check || decision.steps.length === 0) return decision;
  if ('apply' in module) return applySteps(module, decision, task);
  const performed = await runScripts(module, prepared, task, round < MOST_ROUNDS);
  return performed ?? takeSteps(await prepare(module, args, task), task, round + 1);
}

function merge(performed: Performed, { unchanged: _, ...later }: Outcome): Performed {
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
      if (!outcome.unchanged) performed.steps.push(step);
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      return { ...performed, failure: [error.message, error.remedy].filter(Boolean).join('\n') };
    }
  }
  return performed;
}

/** Undefined if the task has to start again. */
async function runScripts(
  module: ShellModule<never, unknown>,
  { args, state, decision }: Prepared,
  task: TaskContext,
  mayStartAgain: boolean,
): Promise<Performed | undefined> {
  const steps: Step[] = [];
  const replies: Reply[] = [];
  for (const step of decision.steps as ShellStep[]) {
    const reply = await task.shell.run(step);
    if (reply.status === step.staleStatus && mayStartAgain) return undefined;
    if (reply.status !== 0 && !module.conclude) return { ...decision, steps, failure: failureOf(step.summary, reply) };
    steps.push(step);
    replies.push(reply);
    if (reply.status !== 0) break;
  }
  const outcome = module.conclude?.(args as never, state, replies) ?? {};
  return merge({ ...decision, steps: outcome.unchanged ? [] : steps }, outcome);
}
