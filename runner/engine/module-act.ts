import type { Module, TaskContext } from '../modules/module.ts';
import { carryOut, type Performed, type Prepared, prepare } from '../modules/perform.ts';
import { completeArguments, resolveArguments } from '../playbook/arguments.ts';
import type { ModuleTask } from '../playbook/tree.ts';
import { InputError, TaskError } from '../source/errors.ts';
import { fromJson } from '../source/value.ts';
import { taskContext } from './context.ts';
import { LookAhead } from './look-ahead.ts';
import { delegateOf } from './shell.ts';
import { entryOf, type Run } from './state.ts';
import { type Act, audienceOf, setVariable, type Turn } from './turn.ts';
import { flagOf } from './values.ts';
import { EndsRun } from './verdict.ts';

/** Once the run has been stopped, as when its lock is lost, a module finishes its step and takes no other. */
function heedingStop(module: Module, run: Run): Module {
  if (!('apply' in module)) return module;
  return {
    ...module,
    apply(step, task) {
      if (run.ending) throw new TaskError(`The run was stopped before this step: ${step.summary}.`);
      return module.apply(step, task);
    },
  };
}

function remember(turn: Turn, { facts, variables }: Performed): void {
  if (!facts && !variables) return;
  const { run, frame } = turn.place;
  const delegate = flagOf(frame.settings.delegate_facts, turn.scope) ? delegateOf(turn) : undefined;
  const hosts = delegate === undefined ? audienceOf(turn) : [delegate];
  for (const [name, json] of Object.entries(facts ?? {})) {
    const value = fromJson(json ?? null);
    for (const host of hosts) run.host(host).facts.set(name, value);
  }
  for (const [name, value] of variables ?? []) {
    setVariable(delegate === undefined ? turn : { ...turn, once: false }, String(name), value, hosts);
  }
}

export function moduleAct(task: ModuleTask, definition: Module, run: Run): Act {
  const module = heedingStop(definition, run);
  const probe = async (turn: Turn): Promise<[Prepared, TaskContext]> => {
    const args = completeArguments(task.args, turn.scope, module.unresolved);
    const context = taskContext(turn, args.written);
    return [
      await prepare(module, resolveArguments(args, task.action, turn.scope, module.unresolved), context),
      context,
    ];
  };
  // Time passes between the items of these loops, and a probe must see what happened in it.
  const mayLookAhead = task.until.length === 0 && task.retries === undefined && task.loop?.pause === undefined;
  const lookAheads = new WeakMap<readonly Turn[], LookAhead<[Prepared, TaskContext]>>();

  return async (turn, loop, index) => {
    const ahead =
      mayLookAhead && loop.length > 1 ? entryOf(lookAheads, loop, () => new LookAhead(loop, probe)) : undefined;
    let undisturbed = false;
    try {
      const [prepared, context] = await (ahead ? ahead.probeOf(index) : probe(turn));
      const performed = await carryOut(prepared, context);
      remember(turn, performed);
      for (const warning of performed.warnings ?? []) context.warn(warning);
      undisturbed = (context.check || prepared.decision.steps.length === 0) && !performed.facts && !performed.variables;
      return performed;
    } catch (error) {
      // A module that acts for all hosts was given input that is bad for all of them.
      if (!module.once || !(error instanceof InputError)) throw error;
      throw new EndsRun(error.message, { remedy: error.remedy, position: error.position ?? task.position });
    } finally {
      if (!undisturbed) ahead?.discard();
    }
  };
}
