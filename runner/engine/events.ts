import type { Diff } from '../modules/module.ts';
import type { Position } from '../source/errors.ts';
import type { JsonObject } from '../source/value.ts';

export type Status = 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';

export interface Problem {
  message: string;
  remedy?: string | undefined;
  position?: Position | undefined;
  /** The entries of a report, for which the message is the heading. */
  findings?: Problem[] | undefined;
}

/** What a task, or one item of its loop, came to on one host. */
export interface Report {
  status: Status;
  /** The loop item's label. */
  item?: string;
  /** Summaries of the steps taken, or in check mode of those that would be. */
  steps: string[];
  diffs: Diff[];
  /** Text to show at any verbosity, such as a `debug` message. */
  show?: string | undefined;
  /** The file or role that an include brings in. */
  included?: string | undefined;
  problem?: Problem | undefined;
  /** The fields that `register` would store, shown with `-v`. */
  result: JsonObject;
}

export type Tally = Record<'ok' | 'changed' | 'unreachable' | 'failed' | 'skipped' | 'rescued' | 'ignored', number>;

/** Under the free strategies each host goes through tasks of its own, and this names the host. */
export type Lane = string | undefined;

/** All that a run has to say. Secrets and `no_log` results are already masked; control characters are not. */
export type RunEvent =
  | { type: 'play'; name: string; hosts: readonly string[]; check: boolean }
  | { type: 'task'; name: string; hosts: readonly string[]; handler: boolean; position: Position; lane?: Lane }
  | { type: 'progress'; host: string; text: string }
  | { type: 'result'; host: string; delegate?: string | undefined; status: Status; ignored: boolean; reports: Report[] }
  | { type: 'task-end'; lane?: Lane }
  | { type: 'notice' | 'warning'; text: string; position?: Position | undefined; findings?: Problem[] | undefined }
  | { type: 'refusal' | 'error'; problem: Problem }
  | { type: 'recap'; tallies: Record<string, Tally> };
