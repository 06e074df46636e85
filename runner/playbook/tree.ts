import type { InputError, Position } from '../source/errors.ts';
import type { Raw, RawDict, Template } from '../source/value.ts';

export interface Condition {
  test: Raw;
  position: Position;
}

/** Keywords that pass from a play, role or block to its tasks. The nearest one wins. */
export const SETTINGS = [
  'any_errors_fatal',
  'become',
  'become_exe',
  'become_flags',
  'become_method',
  'become_user',
  'check_mode',
  'connection',
  'delegate_facts',
  'delegate_to',
  'diff',
  'ignore_errors',
  'ignore_unreachable',
  'no_log',
  'notify',
  'port',
  'remote_user',
  'run_once',
  'throttle',
  'timeout',
] as const;
export type Settings = Partial<Record<(typeof SETTINGS)[number], Raw>>;

/** What a play, role, block or task adds to all that lies inside it. */
export interface Keywords {
  position: Position;
  when: Condition[];
  /** Only inside an include can one still be a template. */
  tags: (string | Template)[];
  vars: RawDict;
  environment: Raw[];
  settings: Settings;
}

/** What a module or an action takes. */
export interface Signature {
  /** Its main name. */
  action: string;
  schema: string;
  /** The options that it evaluates itself. */
  unresolved: readonly string[] | 'all';
}

/** A module's or an action's options as written. */
export interface Arguments extends Signature {
  written: RawDict;
  /** Whole mappings of options, or templates that yield one, below the written ones. The last wins. */
  computed: (Template | RawDict)[];
}

export interface Loop {
  /** `loop`, or the keyword of a lookup such as `with_items`. */
  keyword: string;
  source: Raw;
  position: Position;
  variable: Raw | undefined;
  indexVariable: Raw | undefined;
  extended: Raw | undefined;
  allItems: Raw | undefined;
  breakWhen: Condition[];
  label: Raw | undefined;
  pause: Raw | undefined;
}

interface TaskBase extends Keywords {
  name: Raw | undefined;
  /** The module's or action's main name. */
  action: string;
  /** Its name as the task gives it. */
  called: string;
  loop: Loop | undefined;
  register: string | undefined;
  changedWhen: Condition[];
  failedWhen: Condition[];
  until: Condition[];
  retries: Raw | undefined;
  delay: Raw | undefined;
  async: Raw | undefined;
  poll: Raw | undefined;
  listen: Raw[];
}

export interface ModuleTask extends TaskBase {
  kind: 'module';
  args: Arguments;
  /** The file of a user's own module. */
  file: string | undefined;
}

/** A task whose module is named by a template, as in `action: "{{ ansible_pkg_mgr }} name=git"`. */
export interface Undecided extends TaskBase {
  kind: 'undecided';
  module: Template;
  load(name: string): Promise<ModuleTask>;
}

export interface IncludeVars extends TaskBase {
  kind: 'vars';
  args: Arguments;
}

export interface Meta extends TaskBase {
  kind: 'meta';
  command: string;
}

/** A task that Baton cannot run, kept because a condition may skip it. */
export interface Unrunnable extends TaskBase {
  kind: 'unrunnable';
  error: InputError;
}

/** What an include or import names, once its templates are evaluated. */
export interface Target {
  file?: string;
  name?: string;
  tasks_from?: string;
  vars_from?: string;
  defaults_from?: string;
  handlers_from?: string;
  allow_duplicates?: boolean;
  public?: boolean;
  rolespec_validate?: boolean;
}

export interface Include extends TaskBase {
  kind: 'include';
  args: Arguments;
  apply: Keywords | undefined;
  forHosts: Raw | undefined;
  serial: Raw | undefined;
  /** Each file is read once, however often it is included. */
  load(target: Target): Promise<Node[]>;
}

export interface Block extends Keywords {
  kind: 'block';
  tasks: Node[];
  rescue: Node[];
  always: Node[];
}

export interface RoleFolder {
  name: string;
  path: string;
  /** As `namespace.collection`. */
  collection?: string | undefined;
}

export interface Role extends RoleFolder {
  /** Its own, then those of its dependencies: highest precedence first. */
  defaults: RawDict[];
  vars: RawDict[];
  /** Its dependencies, then its own tasks. */
  tasks: Node[];
  handlers: Node[];
  allowDuplicates: boolean;
}

export interface RoleUse extends Keywords {
  kind: 'role';
  role: Role;
  parameters: RawDict;
  /** Uses with the same identity run once for a host in a play, unless duplicates are allowed. */
  identity: string;
  /** How the play came to it. */
  origin: 'listed' | 'dependency' | 'imported' | 'included';
  /** Whether the whole play sees its defaults and vars, if the task that names it says so. */
  public: boolean | undefined;
  allowDuplicates: boolean;
}

export type Task = ModuleTask | Undecided | IncludeVars | Meta | Unrunnable | Include;
export type Node = Task | Block | RoleUse;

/** An entry of `vars_prompt`. */
export interface Prompt {
  name: string;
  /** `prompt`, `default`, `private`, `confirm`, `encrypt`, `salt` and `salt_size`. */
  options: RawDict;
  position: Position;
}

export interface Play extends Keywords {
  name: Raw | undefined;
  hosts: Raw;
  /** The folder of the playbook that holds it. */
  folder: string;
  serial: Raw | undefined;
  strategy: 'linear' | 'free' | 'host_pinned';
  order: Raw | undefined;
  forceHandlers: Raw | undefined;
  maxFailPercentage: Raw | undefined;
  prompts: Prompt[];
  /** Highest precedence first. A file whose name holds a template is a list of names to try for each host. */
  varsFiles: (RawDict | Raw[])[];
  gather: Task | undefined;
  /** Handlers run after each: `pre_tasks`, the roles with `tasks`, and `post_tasks`. */
  sections: Node[][];
  handlers: Node[];
}

export interface Playbook {
  path: string;
  plays: Play[];
}
