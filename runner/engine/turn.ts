import type { Performed } from '../modules/perform.ts';
import type { Task } from '../playbook/tree.ts';
import type { Dict, Value } from '../source/value.ts';
import type { Scope } from '../template/scope.ts';
import type { Place } from './state.ts';

/** One task on one host, for one item if it has a loop. */
export interface Turn {
  place: Place;
  task: Task;
  host: string;
  scope: Scope;
  /** The loop's variables. */
  item?: Dict;
  /** Whether the task runs on this host for the whole batch. */
  once: boolean;
  noLog: boolean;
}

export interface Acted extends Performed {
  /** What an include brings in. */
  included?: string | undefined;
  /** Takes back the facts and variables that were set. The task's conditions read them, but a failed task leaves none. */
  undo?: (() => void) | undefined;
}

/** What a kind of task does in a turn whose conditions hold. `loop` has all the host's turns, this one at `index`. */
export type Act = (turn: Turn, loop: readonly Turn[], index: number) => Promise<Acted>;

/** The hosts that get what a turn registers or sets. */
export function audienceOf({ place, host, once }: Turn): readonly string[] {
  return once ? place.roster.hosts : [host];
}

export function setVariable(turn: Turn, name: string, value: Value, hosts = audienceOf(turn)): void {
  const { run, batch } = turn.place;
  for (const host of hosts) run.host(host).variables.set(name, value);
  if (turn.once) batch.shared.set(name, { value, holders: new Set(hosts) });
}

/** Gives a host from outside the batch what `run_once` tasks have set for the batch. */
export function catchUp({ run, batch }: Place, host: string): void {
  for (const [name, { value, holders }] of batch.shared) {
    if (!holders.has(host)) run.host(host).variables.set(name, value);
    holders.add(host);
  }
}
