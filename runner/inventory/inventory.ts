import type { RawDict } from '../source/value.ts';

export interface Match {
  hosts: string[];
  /** The terms that name no host and no group. */
  unmatched: string[];
}

/** What `add_host` and `group_by` do. The host and the groups are made if they are new. */
export interface Addition {
  host: string;
  groups: readonly string[];
  /** The parents of each of the groups. */
  parents?: readonly string[] | undefined;
  /** These go above the host's variables in the inventory. */
  vars?: RawDict | undefined;
}

export interface Inventory {
  /** The group `all`, which leaves out the implicit localhost. */
  readonly hosts: readonly string[];
  /** True for the implicit localhost too. */
  has(host: string): boolean;
  /** Its own hosts, then those of its descendants. */
  group(name: string): readonly string[] | undefined;
  groupNames(): Iterable<string>;
  /** Sorted and without `all`, as `group_names` is. */
  groupsOf(host: string): readonly string[];
  /** Highest precedence first, and shared between hosts. A name that is not in the inventory gets those of `all`. */
  layers(host: string): readonly RawDict[];
  match(pattern: string | readonly string[]): Match;
  /** Says whether anything changed. */
  add(addition: Addition): boolean;
  /** Reads the sources again. What was added stays. */
  reload(): void;
}

/** These reach the controller without being listed. */
export const LOCALHOST_NAMES: readonly string[] = ['localhost', '127.0.0.1', '::1'];
