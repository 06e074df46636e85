/** The types of a module of your own, which is a JavaScript file in `library/`. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };

/** Shell text in which every value has been quoted. Only `sh` and `lines` make one. */
export interface Script {
  readonly text: string;
}

type Word = string | number | Script;

/** What the file's default export is called with. */
export interface Tools {
  /** sh`rm -- ${path}`: a string becomes one quoted word, a list becomes several, and a Script goes in as it is. */
  sh(literals: TemplateStringsArray, ...parts: (Word | readonly Word[])[]): Script;
  /** One script after another, leaving out `false` and `undefined`. */
  lines(scripts: readonly (Script | false | undefined)[]): Script;
}

export interface Request {
  /** For POSIX `sh`. It appears in no argument list. */
  script: Script;
  /** Bytes, or a file on the controller. */
  stdin?: string | Buffer | { file: string } | undefined;
  timeoutSeconds?: number | undefined;
}

export interface Reply {
  status: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** One change. Check mode and `--diff` print it; a real run carries it out. */
export interface Step extends Request {
  /** A short imperative that holds no secret: "start nginx". */
  summary: string;
  diff?: { path: string; before: string; after: string } | undefined;
}

export interface Outcome {
  /** The fields that `register` stores. */
  result?: Record<string, Json | undefined>;
  /** Fails the task with this message. */
  failure?: string;
  /** Skips the task for this reason. */
  skip?: string;
  /** Text that is shown at any verbosity. */
  show?: string;
  warnings?: string[];
  /** Merged into the host's `ansible_facts`. */
  facts?: Record<string, Json | undefined>;
}

export interface Task {
  /** The inventory's name for the host. */
  host: string;
  /** On the delegate if there is one, as the become user, with the task's `environment`. */
  shell: { run(request: Request): Promise<Reply> };
  check: boolean;
  /** The path on the controller, by Ansible's search order. */
  findFile(folder: 'files' | 'templates', name: string): string;
  /** From now on this text is masked in all output. */
  keepSecret(text: string): void;
  /** Aborted when the run is interrupted or the task's `timeout` is up. */
  signal: AbortSignal;
}

export interface Module<Args = Record<string, Json>, State = unknown> {
  /** A JSON Schema of the options, by which they are converted, given defaults and checked before the run. */
  schema?: Record<string, unknown>;
  /** Reads, and never writes: it also runs in check mode, and may run ahead of its turn in a loop. */
  probe(args: Args, task: Task): Promise<State> | State;
  /** Pure. No steps means that nothing changes. */
  decide(args: Args, state: State): Outcome & { steps: Step[] };
  /** Judges the replies after a real run. Without it, a step that exits non-zero fails the task. */
  conclude?(args: Args, state: State, replies: Reply[]): Outcome;
}

/** The default export of the file. */
export type Definition<Args = Record<string, Json>, State = unknown> = (tools: Tools) => Module<Args, State>;
