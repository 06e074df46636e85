import type { PlayContext } from '../modules/module.ts';
import type { SearchPaths } from '../playbook/site.ts';
import type { RawDict } from '../source/value.ts';

/** What ansible.cfg and the ANSIBLE_* variables decide. Each that is left out has Ansible's default. */
interface Configuration extends SearchPaths {
  /** The path of the ansible.cfg that was read. */
  configFile?: string | undefined;
  ansibleManaged?: string | undefined;
  anyErrorsFatal?: boolean | undefined;
  forceHandlers?: boolean | undefined;
  gathering?: 'implicit' | 'explicit' | 'smart' | undefined;
  injectFactsAsVars?: boolean | undefined;
  noLog?: boolean | undefined;
  privateRoleVars?: boolean | undefined;
  errorOnMissingHandler?: boolean | undefined;
  strategy?: string | undefined;
  taskTimeoutSeconds?: number | undefined;
  gatherSubset?: string[] | undefined;
  gatherTimeout?: number | undefined;
  mergeHashes?: boolean | undefined;
}

/** What the command line decides about a run. */
export interface RunOptions extends Configuration {
  startAtTask?: string | undefined;
  sshArgs?: string | undefined;
  sshExtraArgs?: string | undefined;
  hostKeyChecking?: boolean | undefined;
  inventorySources?: readonly string[] | undefined;
  /** These count where no variable or keyword gives one. */
  port?: number | undefined;
  becomeExecutable?: string | undefined;
  becomeFlags?: string | undefined;
  becomeMethod?: string | undefined;
  limit?: string | undefined;
  extraVars: RawDict;
  check: boolean;
  diff: boolean;
  tags: string[];
  skipTags: string[];
  /** How many hosts run a task at the same time; `defaultForks` if left out. */
  forks?: number | undefined;
  user?: string | undefined;
  privateKey?: string | undefined;
  password?: string | undefined;
  connection?: string | undefined;
  sshCommonArgs?: string | undefined;
  timeoutSeconds?: number | undefined;
  become: boolean;
  becomeUser?: string | undefined;
  becomePassword?: string | undefined;
  verbosity: number;
  invocation: PlayContext['invocation'];
  /** Once this is aborted, no new task starts. */
  signal: AbortSignal;
  /** Asks at the terminal; left out if there is none. */
  ask?: ((question: string, secret: boolean) => Promise<string>) | undefined;
}

export const defaultForks = 50;

export const ExitCode = { done: 0, badInput: 1, failed: 2, refused: 3, unreachable: 4, interrupted: 130 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];
