import { lines, type Script, sh } from '../../connection/script.ts';
import type { ActingModule, Decision, TaskContext } from '../module.ts';
import { runStep } from '../steps.ts';
import { diffOf, failed, type Operation, operate, runManager, WITH_SBIN } from './operation.ts';
import { refusePasswords } from './passwords.ts';

/** The output of each query that ran. */
export type Printed = Record<string, string | undefined>;

/** What differs between package managers. */
export interface Manager<Args> {
  /** One of these is on every host that has the manager. */
  programs: string[];
  /** Scripts that only read, and start no solver. Throws if the options contradict each other. */
  queries(args: Args): Record<string, Script | false | undefined>;
  /** Pure. */
  plan(args: Args, printed: Printed, check: boolean): Decision<Operation>;
}

/** A package, repository or file that an earlier task may provide, and dnf's word for the end of a rehearsal. */
const NOT_YET =
  /Unable to locate|no installation candidate|not found|No match for|no such package|No such file|Unsupported file|invalid for APT::Default|Unknown repo|No provider of|no enabled repos|Operation aborted/i;

const QUERY_SECONDS = 15 * 60;

/** `$m` is the first of the manager's programs that the host has. */
export function findProgram({ programs }: Pick<Manager<never>, 'programs'>): Script {
  return sh`for m in ${programs} ''; do if command -v "$m" >/dev/null; then break; fi; done
[ "$m" ] || { echo The host has no ${programs[0] ?? ''}. >&2; exit 1; }`;
}

export function queryScript<Args>(manager: Manager<Args>, args: Args): Script {
  // Baton downloads a `deb` itself. Every other option is passed on.
  refusePasswords(
    { ...args, deb: undefined },
    "Fetch the package with get_url, or put the password in the repository's settings.",
  );
  const queries = Object.entries(manager.queries(args));
  return lines([
    sh`export LC_ALL=C`,
    findProgram(manager),
    ...queries.map(([name, script]) => script && sh`printf '\0%s\0' ${name}; ${script}`),
  ]);
}

export async function query(script: Script, { shell }: TaskContext) {
  const step = {
    summary: 'list the packages',
    script: lines([WITH_SBIN, script, sh`true`]),
    timeoutSeconds: QUERY_SECONDS,
  };
  const [head = '', ...fields] = (await runStep(shell, step)).toString().split('\0');
  const printed: Printed = {};
  for (let index = 0; index < fields.length; index += 2) printed[fields[index] as string] = fields[index + 1];
  return { head, printed };
}

/** In check mode the manager is asked what each step would come to. Those that come to nothing are dropped. */
export async function rehearse(plan: Decision<Operation>, task: TaskContext): Promise<Decision<Operation>> {
  if (!task.check) return plan;
  const rehearsed: Decision<Operation> = { ...plan, steps: [] };
  for (const step of plan.steps.filter(({ isIncidental }) => !isIncidental)) {
    if (!step.rehearsal) {
      rehearsed.steps.push(step);
      continue;
    }
    const reply = await runManager({ ...step, script: step.rehearsal.script }, task);
    if (reply.status !== 0 && !NOT_YET.test(`${reply.stderr}${reply.stdout}`)) {
      return { steps: [], ...failed(step.summary, reply) };
    }
    const changes = step.rehearsal.parse(reply.stdout.toString());
    const diff = diffOf(changes);
    const { unchanged = !diff, result } = step.report?.(reply, changes) ?? {};
    if (!unchanged || reply.status !== 0) rehearsed.steps.push({ ...step, diff });
    rehearsed.result = { ...rehearsed.result, ...result };
  }
  return rehearsed;
}

/** A module whose probe ends with the plan, since check mode has to rehearse it. */
export function plannedBy<Args>(
  probe: (args: Args, task: TaskContext) => Promise<Decision<Operation>>,
): ActingModule<Args, Decision<Operation>, Operation> {
  return { probe, decide: (_args, plan) => plan, apply: operate };
}

export function moduleOf<Args>(manager: Manager<Args>) {
  return plannedBy<Args>(async (args, task) => {
    const { printed } = await query(queryScript(manager, args), task);
    return rehearse(manager.plan(args, printed, task.check), task);
  });
}
