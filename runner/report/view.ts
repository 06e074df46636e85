import type { RunEvent } from '../engine/events.ts';
import type { Result } from './results.ts';

export type EventOf<Type> = Extract<RunEvent, { type: Type }>;

export interface RunningTask extends EventOf<'task'> {
  started: number;
  /** The hosts without a result yet, each with what it last said it waits for, and since when. */
  pending: Map<string, { text?: string; since: number }>;
  results: Result[];
}

/** One way of showing plays and their tasks. */
export interface View {
  play(event: EventOf<'play'>): void;
  result(task: RunningTask, result: Result): void;
  /** Called a few times a second while a task runs. */
  tick(task: RunningTask): void;
  end(task: RunningTask): void;
}
