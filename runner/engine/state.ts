import { Connections } from '../connection/connections.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Role, Task } from '../playbook/tree.ts';
import type { Dict, RawDict, Value } from '../source/value.ts';
import type { RunEvent, Tally } from './events.ts';
import type { Frame } from './frame.ts';
import type { RunOptions } from './options.ts';
import { Secrets } from './secrets.ts';
import type { Target } from './targets.ts';

/** What a run has learnt about one host. */
export interface HostState {
  inventory: readonly RawDict[];
  facts: Dict;
  /** From `include_vars`. */
  included: RawDict;
  /** From `set_fact` and `register`. */
  variables: Dict;
}

/** `ansible_failed_task` and `ansible_failed_result`, for a rescue to read. */
export type Failure = Dict;

export class Run {
  readonly secrets = new Secrets();
  readonly connections: Connections;
  readonly tallies = new Map<string, Tally>();
  /** These sit out the later plays too. */
  readonly failed = new Map<string, Failure>();
  readonly unreachable = new Set<string>();
  /** What ended the run early, if anything did. */
  ending: { error: unknown } | undefined;
  private readonly hosts = new Map<string, HostState>();

  constructor(
    readonly inventory: Inventory,
    readonly options: RunOptions,
    private readonly listener: (event: RunEvent) => void,
  ) {
    this.connections = new Connections({ ask: options.ask, warn: (text) => this.emit({ type: 'warning', text }) });
  }

  emit(event: RunEvent, noLog = false): void {
    this.listener(this.secrets.clean(event, noLog));
  }

  stop(error: unknown): void {
    this.ending ??= { error };
  }

  get stopped(): boolean {
    return this.ending !== undefined || this.options.signal.aborted;
  }

  host(name: string): HostState {
    return entryOf(this.hosts, name, () => ({
      inventory: this.inventory.layers(name),
      facts: new Map(),
      included: new Map(),
      variables: new Map(),
    }));
  }

  tally(host: string): Tally {
    const empty = () => ({ ok: 0, changed: 0, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0 });
    return entryOf(this.tallies, host, empty);
  }
}

export function entryOf<K, V>(map: Pick<Map<K, V>, 'get'> & { set(key: K, value: V): void }, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/** The hosts that go through tasks in step: one batch of a play, or of a `for_hosts` inside it. */
export class Roster {
  readonly ended = new Set<string>();
  readonly notified = new Map<Task, Set<string>>();
  /** Set by `meta: end_play`. */
  playEnded = false;
  /** The failure that ends the run, if there has been one. */
  fatal: Failure | undefined;

  constructor(
    readonly hosts: readonly string[],
    readonly nested: boolean,
    readonly failed = new Map<string, Failure>(),
    readonly unreachable = new Set<string>(),
  ) {}

  active(hosts = this.hosts): string[] {
    return hosts.filter((host) => !this.failed.has(host) && !this.unreachable.has(host) && !this.ended.has(host));
  }

  /** Lets failed hosts go on, and returns why they had failed. */
  revive(hosts: readonly string[]): Map<string, Failure> {
    const failures = new Map<string, Failure>();
    for (const host of hosts) {
      const failure = this.failed.get(host);
      if (failure) failures.set(host, failure);
      this.failed.delete(host);
    }
    return failures;
  }
}

/** One `serial` batch of a play. */
export interface Batch {
  target: Target;
  roster: Roster;
  handlers: Map<Task, Frame>;
  /** Roles whose defaults and vars the whole play sees, each merged into one layer. */
  exposed: { roles: Set<Role>; defaults: RawDict; vars: RawDict };
  /** The hosts on which each use of a role has run. */
  completed: Map<string, Set<string>>;
  /** What `run_once` tasks have set, for hosts that `for_hosts` brings in later. */
  shared: Map<string, { value: Value; holders: Set<string> }>;
  /** Each host's `vars_files`, where their names hold templates. */
  varsFiles: Map<string, RawDict[]>;
  cleanUps: (() => Promise<void>)[];
}

/** Where in a run a task stands. */
export interface Place {
  run: Run;
  batch: Batch;
  roster: Roster;
  frame: Frame;
  /** Whether a `rescue` would catch a failure here, and whether it lies outside the enclosing `for_hosts`. */
  rescue: 'none' | 'inside' | 'outside';
}
