import type PQueue from 'p-queue';
import { Connections } from '../connection/connections.ts';
import type { Addition, Inventory } from '../inventory/inventory.ts';
import type { Role, RoleUse, Task } from '../playbook/tree.ts';
import type { Dict, RawDict, Value } from '../source/value.ts';
import type { RunEvent, Tally } from './events.ts';
import type { Frame } from './frame.ts';
import type { Handlers } from './handlers.ts';
import type { RunOptions } from './options.ts';
import { Secrets } from './secrets.ts';
import type { Target } from './targets.ts';

/** What a run has learnt about one host. */
export interface HostState {
  facts: Dict;
  /** The facts that are variables under their own names too, as `getent_passwd` is. */
  plainFacts: Dict;
  gathered: boolean;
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
  /** Tasks with `poll: 0` that Baton itself carries on with. The run waits for them before it ends. */
  readonly background: Promise<unknown>[] = [];
  private readonly hosts = new Map<string, HostState>();
  private readonly layers = new Map<string, readonly RawDict[]>();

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
      facts: new Map(),
      plainFacts: new Map(),
      gathered: false,
      included: new Map(),
      variables: new Map(),
    }));
  }

  /** A host's variables from the inventory, highest precedence first. */
  inventoryOf(host: string): readonly RawDict[] {
    return entryOf(this.layers, host, () => this.inventory.layers(host));
  }

  /** Says whether that was new to the inventory. */
  addToInventory(addition: Addition): boolean {
    // A group's new parent gives its variables to the group's other hosts too.
    if (addition.parents?.length) this.layers.clear();
    else this.layers.delete(addition.host);
    return this.inventory.add(addition);
  }

  reloadInventory(): void {
    this.layers.clear();
    this.inventory.reload();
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
  /** After `meta: end_role`, until that role is over. */
  readonly resting = new Set<string>();
  /** Hosts that have failed for good, but still run an `always` or forced handlers. */
  readonly lingering = new Set<string>();
  /** The hosts that have notified each name. Which handlers answer to it is settled at the flush. */
  readonly notifications = new Map<string, Set<string>>();
  /** The hosts on which each handler is due. */
  readonly notified = new Map<Task, Set<string>>();
  /** Set by `meta: end_play`. */
  playEnded = false;
  /** The failure that ends the run, if there has been one. */
  fatal: Failure | undefined;
  /** The size of `failed` past which the run ends, by `max_fail_percentage`. */
  mostFailures = Number.POSITIVE_INFINITY;

  constructor(
    readonly hosts: readonly string[],
    readonly nested: boolean,
    readonly failed = new Map<string, Failure>(),
    readonly unreachable = new Set<string>(),
  ) {}

  active(hosts = this.hosts): string[] {
    return hosts.filter((host) => this.isInPlay(host) && !this.resting.has(host));
  }

  isInPlay(host: string): boolean {
    return !this.failed.has(host) && !this.unreachable.has(host) && !this.ended.has(host);
  }

  /** Lets failed hosts take part in the work, after which they are failed again. */
  async despiteFailures(hosts: readonly string[], rescue: Place['rescue'], work: () => Promise<void>): Promise<void> {
    const failures = this.revive(hosts);
    if (rescue === 'none') for (const host of failures.keys()) this.lingering.add(host);
    await work();
    for (const [host, failure] of failures) this.failed.set(host, failure);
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
  handlers: Handlers;
  /** A turn waits for one of the forks, and first for its task's `throttle`. */
  forks: PQueue;
  throttles: Map<Task, PQueue>;
  /** Roles whose defaults and vars the whole play sees, each merged into one layer. */
  exposed: { roles: Map<Role, RoleUse['origin']>; defaults: RawDict; vars: RawDict };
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
