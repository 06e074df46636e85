export interface Position {
  file: string;
  line: number;
  column: number;
}

interface Advice {
  position?: Position | undefined;
  /** What the user can do about it, as a sentence. */
  remedy?: string | undefined;
}

/** A failure that Baton foresaw. It is shown without a stack trace; any other error is a fault in Baton. */
export class BatonError extends Error {
  position: Position | undefined;
  readonly remedy: string | undefined;

  constructor(message: string, advice: Advice = {}) {
    super(message);
    this.position = advice.position;
    this.remedy = advice.remedy;
  }
}

/** A file, flag or variable is wrong. Exit code 1, or a failed task if only running could show it. */
export class InputError extends BatonError {}

/** A task could not do its work on a host. Exit code 2. */
export class TaskError extends BatonError {}

/** A guard stopped the run while the cluster was still unchanged. Exit code 3; nothing ignores or rescues it. */
export class RefusedError extends BatonError {}

/** A host could not be reached, or the link was lost. Exit code 4. */
export class UnreachableError extends BatonError {}
