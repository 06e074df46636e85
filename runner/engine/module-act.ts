import { catalogue } from '../modules/catalogue.ts';
import { clusterModules } from '../modules/cluster/catalogue.ts';
import { loadOwnModule } from '../modules/library/load.ts';
import type { Module, TaskContext } from '../modules/module.ts';
import { carryOut, type Performed, type Prepared, perform, prepare } from '../modules/perform.ts';
import { completeArguments, resolveArguments } from '../playbook/arguments.ts';
import type { ModuleTask, Undecided } from '../playbook/tree.ts';
import { InputError, TaskError } from '../source/errors.ts';
import type { JsonObject } from '../source/value.ts';
import { runAsync } from './async.ts';
import { taskContext } from './context.ts';
import { within } from './deadline.ts';
import { keepFacts, undoing } from './facts.ts';
import { LookAhead } from './look-ahead.ts';
import { factHostsOf } from './shell.ts';
import { entryOf, type Place, type Run } from './state.ts';
import { type Act, type Acted, setVariable, type Turn } from './turn.ts';
import { amountOf, textOf } from './values.ts';
import { EndsRun, TimedOut } from './verdict.ts';

export function moduleOf({ file, action }: ModuleTask): Promise<Module> {
  return file === undefined ? (catalogue[action] as (typeof catalogue)[string])() : loadOwnModule(file);
}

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

/** Takes in what a module has to say of more than its own task. */
function absorb(turn: Turn, performed: Performed): Acted {
  const { facts, variables, addition, warnings = [] } = performed;
  const { run } = turn.place;
  for (const text of warnings) run.emit({ type: 'warning', text, position: turn.task.position }, turn.noLog);
  if (addition && run.addToInventory(addition)) {
    performed.steps.push({ summary: `add ${addition.host} to ${addition.groups.join(', ') || 'the inventory'}` });
  }
  if (!facts && !variables) return performed;
  const { hosts, delegated } = factHostsOf(turn);
  const undo = undoing(performed, hosts, run);
  keepFacts(performed, hosts, run);
  for (const [name, value] of variables ?? []) {
    setVariable(delegated ? { ...turn, once: false } : turn, String(name), value, hosts);
  }
  return { ...performed, undo };
}

export function moduleAct(task: ModuleTask, definition: Module, { run, roster, frame }: Place): Act {
  // A cluster's steps have deadlines of their own, and ansible.cfg must not cut one short.
  const ofCluster = roster.nested || Object.hasOwn(clusterModules, task.action);
  const timeout = frame.settings.timeout ?? ((!ofCluster && run.options.taskTimeoutSeconds) || undefined);
  const module = heedingStop(definition, run);
  const begin = (turn: Turn): [JsonObject, TaskContext] => {
    const args = completeArguments(task.args, turn.scope);
    return [resolveArguments(args, turn.scope), taskContext(turn, args.written)];
  };
  const probe = async (turn: Turn): Promise<[Prepared, TaskContext]> => {
    const [args, context] = begin(turn);
    return [await prepare(module, args, context), context];
  };

  const alone = (turn: Turn): Promise<Performed> => {
    const [args, context] = begin(turn);
    const background = amountOf('async', task.async, turn.scope);
    const work = (inner: TaskContext) =>
      background ? runAsync(module, args, inner, turn, background) : perform(module, args, inner);
    const seconds = amountOf('timeout', timeout, turn.scope);
    return seconds ? within(seconds, context, work, () => new TimedOut(seconds)) : work(context);
  };

  const lookAheads = new WeakMap<readonly Turn[], LookAhead<[Prepared, TaskContext]>>();
  const inLoop: Act = async (_turn, loop, index) => {
    const ahead = entryOf(lookAheads, loop, () => new LookAhead(loop, probe));
    let undisturbed = false;
    try {
      const [prepared, context] = await ahead.probeOf(index);
      const performed = await carryOut(prepared, context);
      const setsNothing = !performed.facts && !performed.variables && !performed.addition;
      undisturbed = setsNothing && (context.check || prepared.decision.steps.length === 0);
      return performed;
    } finally {
      if (!undisturbed) ahead.discard();
    }
  };

  // Time passes between the items of such loops, and a probe must see what happened in it.
  const timings = [task.until[0], task.retries, task.loop?.pause, task.async, timeout];
  const mayLookAhead = !module.sequential && timings.every((timing) => timing === undefined);
  return async (turn, loop, index) => {
    try {
      const performed = await (mayLookAhead && loop.length > 1 ? inLoop(turn, loop, index) : alone(turn));
      return absorb(turn, performed);
    } catch (error) {
      // A module that acts for all hosts was given input that is bad for all of them.
      if (!module.once || !(error instanceof InputError)) throw error;
      throw new EndsRun(error.message, { remedy: error.remedy, position: error.position ?? task.position });
    }
  };
}

/** The name that the template yields is only looked up, so it may safely be a fact. */
export function undecidedAct(task: Undecided, place: Place): Act {
  const acts = new Map<string, Promise<Act>>();
  const actOf = async (name: string) => {
    const chosen = await task.load(name);
    const module = await moduleOf(chosen);
    if (module.once) throw new InputError(`A template cannot stand for ${name}.`, { remedy: 'Write it out.' });
    return moduleAct(chosen, module, place);
  };
  return async (turn) => {
    const name = textOf(task.module, turn.scope) ?? '';
    return (await entryOf(acts, name, () => actOf(name)))(turn, [turn], 0);
  };
}
