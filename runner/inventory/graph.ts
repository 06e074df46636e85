import { dirname } from 'node:path';
import { InputError, type Position } from '../source/errors.ts';
import { positionOf } from '../source/positions.ts';
import type { RawDict } from '../source/value.ts';
import { keepSecrets } from '../source/vault/secrets.ts';
import { checkHostName, expandHosts, MAX_HOSTS } from './host-names.ts';

export interface Group {
  name: string;
  hosts: Set<string>;
  /** Each with the place that made it a child. */
  children: Map<Group, Position | undefined>;
  parents: Set<Group>;
  /** Lowest precedence first. */
  vars: RawDict[];
  priority: number;
  /** The longest way down from `all`. */
  depth: number;
}

export interface Host {
  groups: Set<Group>;
  /** Lowest precedence first. */
  vars: RawDict[];
}

/** The hosts and groups that the inventory's sources declare. */
export class Graph {
  readonly groups = new Map<string, Group>();
  readonly hosts = new Map<string, Host>();
  private readonly members = new Map<Group, string[]>();
  readonly all = this.group('all');
  readonly ungrouped = this.group('ungrouped');
  /** Given to each host that the source being read is the first to name. */
  private sourceVars: RawDict = new Map();
  private encrypted = false;

  constructor() {
    this.addChild(this.all, this.ungrouped);
  }

  beginSource(file?: string, encrypted = false): void {
    this.sourceVars = new Map(file ? Object.entries({ inventory_file: file, inventory_dir: dirname(file) }) : []);
    this.encrypted = encrypted;
  }

  group(name: string): Group {
    let group = this.groups.get(name);
    if (!group) {
      group = { name, hosts: new Set(), children: new Map(), parents: new Set(), vars: [], priority: 1, depth: 0 };
      this.groups.set(name, group);
    }
    return group;
  }

  addChild(parent: Group, child: Group, position?: Position): void {
    parent.children.set(child, position);
    child.parents.add(parent);
    this.forgetMembers();
  }

  addGroupVars(group: Group, vars: RawDict): void {
    group.vars.push(vars);
    if (this.encrypted) keepSecrets(vars, 'variables');
    const priority = vars.get('ansible_group_priority');
    if (priority === undefined) return;
    if (!/^-?\d+$/.test(String(priority))) {
      const position = positionOf(vars, 'ansible_group_priority');
      throw new InputError('ansible_group_priority must be a whole number.', { position });
    }
    group.priority = Number(priority);
  }

  /** `pattern` may hold ranges and a port. */
  addHosts(group: Group, pattern: string, vars?: RawDict, position?: Position): void {
    const { names, port } = expandHosts(pattern, position);
    const portVars: RawDict | undefined = port === undefined ? undefined : new Map([['ansible_port', port]]);
    for (const name of names) {
      this.addHost(group, name, position);
      if (portVars) this.addHostVars(name, portVars);
      if (vars?.size) this.addHostVars(name, vars);
    }
  }

  addHost(group: Group, name: string, position?: Position): void {
    let host = this.hosts.get(name);
    if (!host) {
      checkHostName(name, position);
      if (this.hosts.size >= MAX_HOSTS) throw new InputError(`An inventory can hold ${MAX_HOSTS} hosts.`, { position });
      host = { groups: new Set(), vars: [this.sourceVars] };
      this.hosts.set(name, host);
    }
    host.groups.add(group);
    group.hosts.add(name);
    this.forgetMembers();
  }

  addHostVars(name: string, vars: RawDict): void {
    this.hosts.get(name)?.vars.push(vars);
    if (this.encrypted) keepSecrets(vars, 'variables');
  }

  /** Its own hosts, then its descendants', breadth first, which is the order that Ansible runs hosts in. */
  hostsOf(top: Group): string[] {
    const known = this.members.get(top);
    if (known) return known;
    const groups = new Set([top]);
    const hosts = new Set<string>();
    for (const group of groups) {
      for (const host of group.hosts) hosts.add(host);
      for (const child of group.children.keys()) groups.add(child);
    }
    const members = [...hosts];
    this.members.set(top, members);
    return members;
  }

  /** Once every source is read: fills `all` and `ungrouped`, and works out each group's depth. */
  finish(): void {
    for (const group of this.groups.values()) {
      if (group !== this.all && group.parents.size === 0) this.addChild(this.all, group);
    }
    for (const name of this.hosts.keys()) this.settleHost(name);
    this.measureDepths();
  }

  /** A host is in `ungrouped` if it is in no other group. */
  settleHost(name: string): void {
    const groups = this.hosts.get(name)?.groups;
    groups?.delete(this.all);
    groups?.delete(this.ungrouped);
    if (groups?.size === 0) this.addHost(this.ungrouped, name);
    else this.ungrouped.hosts.delete(name);
  }

  private forgetMembers(): void {
    if (this.members.size > 0) this.members.clear();
  }

  private measureDepths(): void {
    const waiting = new Map(Array.from(this.groups.values(), (group) => [group, group.parents.size]));
    const ready = this.all.parents.size === 0 ? [this.all] : [];
    for (const group of ready) {
      waiting.delete(group);
      for (const child of group.children.keys()) {
        child.depth = Math.max(child.depth, group.depth + 1);
        waiting.set(child, (waiting.get(child) ?? 0) - 1);
        if (waiting.get(child) === 0) ready.push(child);
      }
    }
    if (waiting.size > 0) throw cycleAmong(new Set(waiting.keys()));
  }
}

/** Each of these groups has a parent among them, so going up must come round. */
function cycleAmong(groups: Set<Group>): InputError {
  const path: Group[] = [];
  let [group] = groups;
  while (group && !path.includes(group)) {
    path.unshift(group);
    group = [...group.parents].find((parent) => groups.has(parent));
  }
  const cycle = group ? [group, ...path.slice(0, path.indexOf(group) + 1)] : path;
  const position = cycle.map((child, index) => cycle[index - 1]?.children.get(child)).findLast(Boolean);
  return new InputError(`A group cannot contain itself: ${cycle.map(({ name }) => name).join(' > ')}.`, {
    position,
    remedy: 'Remove one of these from the children of the group before it.',
  });
}
