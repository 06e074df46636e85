import type { Become, Login } from '../connection/connections.ts';
import type { Reply, Request, Shell } from '../connection/shell.ts';
import type { Addition } from '../inventory/inventory.ts';
import type { Position } from '../source/errors.ts';
import type { Dict, JsonObject, RawDict } from '../source/value.ts';
import type { Scope } from '../template/scope.ts';

export interface Diff {
  path: string;
  before: string;
  after: string;
}

/** One change, as data. Check mode and `--diff` print it; a real run carries it out. */
export interface Step {
  /** A short imperative that holds no secret: "start nginx". */
  summary: string;
  diff?: Diff | undefined;
}

export interface ShellStep extends Step, Request {
  /** The exit code by which the script says that it wrote nothing, as the probe is out of date. The task starts again. */
  staleStatus?: number | undefined;
}

export interface Outcome {
  /** The fields that `register` stores, beside `changed`, `failed` and `skipped`. */
  result?: JsonObject;
  /** Fails the task with this message. */
  failure?: string;
  /** Skips the task for this reason. */
  skip?: string;
  /** Text that the user is shown at any verbosity. */
  show?: string;
  /** Shown as warnings, and registered as `warnings`. */
  warnings?: string[];
  /** Merged into the host's `ansible_facts`. */
  facts?: JsonObject;
  /** Set on the host, at the precedence of `set_fact`. */
  variables?: Dict;
  /**
   * From `conclude` or `apply`: the work turned out to change nothing, as a wait does. `perform` leaves such steps out
   * of what it returns, so a task has changed exactly when it has steps.
   */
  unchanged?: boolean;
  /** From `apply`: what the step turned out to do, which is shown in its place. */
  taken?: Step;
  /** Added to the inventory. The task has changed if that was not in it yet. */
  addition?: Addition;
}

/** No steps means that nothing changes. */
export interface Decision<S extends Step = ShellStep> extends Outcome {
  steps: S[];
  /** Changes that have been made already, as by a background job. They are shown and counted, not carried out. */
  done?: Step[];
}

/** What a module sees of its own task on its own host. */
export interface TaskContext {
  host: string;
  /** On the delegate if there is one, as the become user, with the task's `environment`. */
  shell: Shell;
  /** On the controller, as the user who runs Baton, without the task's `environment`. */
  controller: Shell;
  /** How `shell` is reached: the delegate's login if there is one. It holds passwords. */
  access(): { login: Login; become: Become | undefined };
  /** Whether the task has a `delegate_to`, which may name the host itself. */
  readonly isDelegated: boolean;
  /** Closes the connection behind `shell`, so that its next request logs in afresh even if the last attempt failed. */
  reconnect(): Promise<void>;
  /** Asks at the terminal; undefined if there is none. */
  ask(question: string, secret: boolean): Promise<string | undefined>;
  vars: Scope;
  /** The arguments as written, for those that the module leaves `unresolved`. */
  rawArgs: RawDict;
  position: Position;
  check: boolean;
  diff: boolean;
  verbosity: number;
  /** The path on the controller, by Ansible's search order. Throws an InputError that lists where it looked. */
  findFile(folder: 'files' | 'templates', name: string): string;
  /** Says what the task is waiting for. */
  progress(text: string): void;
  warn(text: string): void;
  /** From now on this text is masked in all output. */
  keepSecret(text: string): void;
  /** Aborted when the run is interrupted or the task's `timeout` is up; every wait listens to it. */
  signal: AbortSignal;
  play: PlayContext;
}

/** What a module that acts for a whole cluster sees of the other hosts. */
export interface PlayContext {
  /** The play's host pattern, and the hosts that it matches before `--limit`. */
  pattern: string;
  allHosts: readonly string[];
  /** Those that may be changed: inside `--limit` and the `serial` batch, and not failed. */
  activeHosts: readonly string[];
  /** Inside `--limit` and the batch, but dropped because they were unreachable. */
  unreachableHosts: readonly string[];
  /** The command line as far as a remedy must repeat it. `flags` are the words for inventory, login, become and `-e`. */
  invocation: { playbook: string; limit: string | undefined; flags: readonly string[] };
  /** The hosts of an inventory group, in order. */
  group(name: string): readonly string[] | undefined;
  /** What any inventory host would see in this task, with the play's and the role's variables. */
  varsOf(host: string): Scope;
  /** How any inventory host is logged in to, whatever the task's `delegate_to`. */
  loginOf(host: string): Login;
  /**
   * A shell as root on any inventory host, with that host's own login and without the task's `environment`.
   * A named channel is a shell of its own on the same connection, which waits for no other's requests.
   */
  rootShell(host: string, channel?: string): Shell;
  /** Closes the host's connection, so that the next request logs in afresh even if the last attempt failed. */
  reconnect(host: string): Promise<void>;
  /** Asks at the terminal; undefined if there is none. */
  ask(question: string): Promise<string | undefined>;
  /** The same object for every task of this play's batch: a key for state that modules share. */
  batch: object;
  /** Runs when the batch ends, however it ends, while the connections are still open. */
  atEnd(cleanUp: () => Promise<void>): void;
  /** Ends the whole run with an error once the running steps are done. */
  stop(error: Error): void;
}

interface Behaviour<Args, State, S extends Step> {
  /** Arguments that the engine neither evaluates nor validates: the module reads them from `rawArgs`. */
  unresolved?: readonly string[] | 'all';
  /** Runs once for the batch, as `run_once` would. */
  once?: boolean;
  /** Its probe waits or asks, so those of a loop are not sent ahead. */
  sequential?: boolean;
  /** Reads, and never writes. */
  probe(args: Args, task: TaskContext): Promise<State>;
  /** Pure. */
  decide(args: Args, state: State): Decision<S>;
}

/** A module whose steps are scripts for the task's shell. */
export interface ShellModule<Args, State> extends Behaviour<Args, State, ShellStep> {
  /** Judges the replies after a real run. Without it, a step that exits non-zero fails the task. */
  conclude?(args: Args, state: State, replies: Reply[]): Outcome;
}

/** A module that carries out its own kind of step, such as one that waits or that acts through another host. */
export interface ActingModule<Args, State, S extends Step> extends Behaviour<Args, State, S> {
  apply(step: S, task: TaskContext): Promise<void> | Promise<Outcome>;
}

export type Module = ShellModule<never, unknown> | ActingModule<never, unknown, Step>;

/** Modules by name. Each is loaded when a task first needs it. */
export type Catalogue = Record<string, () => Promise<Module>>;
