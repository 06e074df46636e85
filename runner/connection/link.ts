import type { Readable, Writable } from 'node:stream';
import type { Script } from './script.ts';

/** One host's settings, already taken from variables and flags. */
export interface Login {
  name: string;
  transport: 'ssh' | 'local';
  address: string;
  port?: number | undefined;
  user?: string | undefined;
  keyFile?: string | undefined;
  password?: string | undefined;
  /** ansible_ssh_common_args and ansible_ssh_extra_args, as typed. */
  sshArguments?: string | undefined;
  /** False accepts a host key that is not known. A changed one is still refused. */
  hostKeyChecking?: boolean | undefined;
  timeoutSeconds?: number | undefined;
}

export interface Become {
  user: string;
  /** become_exe and become_flags, as typed. */
  executable?: string | undefined;
  flags?: string | undefined;
  password?: string | undefined;
}

/** The person at the controller. */
export interface Operator {
  /** Absent without a terminal. */
  ask?: ((question: string, secret: boolean) => Promise<string>) | undefined;
  warn(text: string): void;
}

/** A process on a host. */
export interface Channel {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves when all output has been read. `lost` says why, if it was the link that ended and not the process. */
  ended: Promise<{ lost?: string | undefined }>;
  /** Lets go of the process, without waiting for it. */
  drop(): void;
}

/** A way to start processes on one host. */
export interface Link {
  readonly user: string;
  readonly alive: boolean;
  /** The command goes to the user's login shell, which may be fish or tcsh: keep it to one plain line. */
  start(command: Script): Promise<Channel>;
  close(): void;
}
