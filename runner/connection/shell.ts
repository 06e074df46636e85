import type { Script } from './script.ts';

/** Bytes for a script's standard input: held in memory, or streamed from a file on the controller. */
export type Payload = string | Buffer | { file: string };

export interface Request {
  /** Runs in a subshell of its own, so `exit`, `cd` and `set -e` end with it. Its text is in no argument list. */
  script: Script;
  stdin?: Payload | undefined;
  /** Past this the request fails with a TaskError. Without it, only a dead link ends the wait. */
  timeoutSeconds?: number | undefined;
}

export interface Reply {
  status: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** A long-lived `sh` on one host, as one user. It starts with the first request. */
export interface Shell {
  /**
   * Requests run in the order given; those made without awaiting in between share one round trip.
   * Rejects with an UnreachableError when there is no link, and with a TaskError when sudo refuses.
   */
  run(request: Request): Promise<Reply>;
}
