import type { Script } from '../../../connection/script.ts';
import type { Shell } from '../../../connection/shell.ts';
import type { JsonObject } from '../../../source/value.ts';
import type { Distribution } from '../../distributions/table.ts';
import type { ServiceMoment, ServiceVerb } from '../../machine.ts';
import type { ForeignSetup, Role } from '../../model.ts';
import type { HostSettings } from '../../settings.ts';

/* All that differs between init systems. "Unit" also stands for OpenRC's init script. */

export const LOG_LINES = 300;

export interface FoundUnit {
  name: string;
  /** How a message names it. */
  label: string;
  /** In systemd's terms. */
  state: string;
  enabled: boolean;
  managed: boolean;
  /** Undefined where Baton cannot tell what it runs. */
  read: { binary: string; role: Role; foreign?: ForeignSetup } | undefined;
}

export interface Service {
  file: string;
  mode: string;
  /** In the role's templates folder, with the lines that go before its text. */
  template: { name: string; head: string };
  /** What the template makes of the user's own lines. Throws if it cannot honour one. */
  userLines(settings: HostSettings): JsonObject;
  /** Follows each write of the unit. */
  register: Script;
  remove: Script;
  act(verb: ServiceVerb): Script;
  /** Prints 0 if there is no main process. */
  mainPid: Script;
  /** An extended regular expression for the /proc/PID/cgroup of its processes. */
  cgroup: string;
  readMoment(shell: Shell): Promise<ServiceMoment>;
  readLog(shell: Shell, since: number): Promise<string>;
  /** For the user to type. */
  restartCommand: string;
}

export interface Init {
  service(distribution: Distribution, name: string): Service;
  /** The sections that `unitsIn` reads. Each file is a section named "file PATH". */
  survey(names: readonly string[]): Script;
  unitsIn(distribution: Distribution, sections: Map<string, string>, texts: Map<string, string>): FoundUnit[];
  /** For the user to type. */
  removalCommand(label: string): string;
  /** Acts a moment later, so that its own answer still arrives. */
  reboot: Script;
}
