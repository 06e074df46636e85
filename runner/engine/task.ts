import PQueue from 'p-queue';
import { fullNameOf } from '../playbook/find-role.ts';
import { layered } from '../playbook/layers.ts';
import type { RoleFolder, Task } from '../playbook/tree.ts';
import { BatonError } from '../source/errors.ts';
import type { Scope } from '../template/scope.ts';
import { failTogether, record } from './failures.ts';
import { notify } from './handlers.ts';
import { type HostResult, runOnHost, single } from './host-task.ts';
import { scopeOf } from './scope.ts';
import { entryOf, type Failure, type Place } from './state.ts';
import type { Act, Turn } from './turn.ts';
import { amountOf, flagOf, labelOf } from './values.ts';
import { fromError, statusOf } from './verdict.ts';

interface Manner {
  once?: boolean | undefined;
  /** Shown and counted only if it fails. */
  quiet?: boolean;
}

/** For what all hosts share. If the first host's variables are broken, its own turn says so. */
function leadScope(place: Place, host: string, task: Task): Scope {
  try {
    return scopeOf(place, host, task.position);
  } catch (error) {
    if (error instanceof BatonError) return layered([]);
    throw error;
  }
}

export const withRole = (name: string, role: RoleFolder | undefined) => (role ? `${fullNameOf(role)} : ${name}` : name);

export function taskName({ name, called }: Task, role: RoleFolder | undefined, scope: Scope): string {
  return withRole(labelOf(name ?? '', scope) || called, role);
}

async function takeTurn(turn: Turn, act: Act): Promise<HostResult> {
  const { place, task, host } = turn;
  try {
    turn.scope = scopeOf(place, host, task.position);
    const result = await runOnHost(turn, act);
    if (statusOf(result.verdict) === 'changed') notify(turn);
    return result;
  } catch (error) {
    return single(fromError(error, turn));
  }
}

/** Runs a task on all its hosts, and returns when the last of them is done. `place` is inside the task. */
export async function runTask(task: Task, hosts: readonly string[], place: Place, act: Act, manner: Manner = {}) {
  const { run, batch, frame, roster } = place;
  const { settings } = frame;
  const scope = leadScope(place, hosts[0] as string, task);
  const lane = batch.target.play.strategy === 'linear' ? undefined : hosts[0];
  const once = lane === undefined && (manner.once || (flagOf(settings.run_once, scope) ?? false));
  const actors = once ? hosts.slice(0, 1) : hosts;
  const concurrency = Math.ceil(amountOf('throttle', settings.throttle, scope) ?? 0);
  const throttle = concurrency > 0 ? entryOf(batch.throttles, task, () => new PQueue({ concurrency })) : undefined;

  let announced = false;
  const announce = () => {
    if (announced) return;
    announced = true;
    const name = taskName(task, frame.roles[0], scope);
    const handler = batch.handlers.frames.has(task);
    run.emit({ type: 'task', name, hosts: actors, handler, position: task.position, lane });
  };

  let fatal: Failure | undefined;
  const runOn = async (host: string) => {
    if (run.stopped) return;
    if (!manner.quiet) announce();
    // Until no_log has been evaluated, it counts as true.
    const turn: Turn = { place, task, host, scope, once, noLog: settings.no_log !== undefined };
    try {
      const result = await takeTurn(turn, act);
      if (manner.quiet && !result.verdict.problem) return;
      announce();
      const failure = record(turn, result);
      if (!failure) return;
      // No rescue brings back an unreachable host, so the nested play has failed whatever follows.
      if (roster.nested && result.verdict.unreachable) roster.fatal ??= failure;
      const halts = roster.nested && (place.rescue !== 'inside' || result.verdict.unreachable);
      if (once || halts || flagOf(settings.any_errors_fatal, turn.scope)) fatal ??= failure;
    } catch (error) {
      run.stop(error);
    }
  };
  const inFork = (host: string) => batch.forks.add(() => runOn(host));
  await Promise.all(actors.map((host) => (throttle ? throttle.add(() => inFork(host)) : inFork(host))));

  if (announced) run.emit({ type: 'task-end', lane });
  if (fatal) failTogether(place, hosts, fatal);
}
