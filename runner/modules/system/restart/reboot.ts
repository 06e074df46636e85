import { type Script, sh } from '../../../connection/script.ts';
import type { Reply } from '../../../connection/shell.ts';
import { TaskError } from '../../../source/errors.ts';
import type { ActingModule, Step, TaskContext } from '../../module.ts';
import { failureOf, runStep, sleep } from '../../steps.ts';
import { attempt, keepAsking, secondsSince } from './patience.ts';

interface Args {
  pre_reboot_delay: number;
  post_reboot_delay: number;
  reboot_timeout: number;
  connect_timeout: number;
  test_command: string;
  boot_time_command: string;
  reboot_command?: string;
  search_paths: string[];
  msg: string;
}

interface Reboot extends Step {
  args: Args;
  /** What `boot_time_command` printed before. */
  boot: string;
}

const COMMAND_SECONDS = 30;
const POLL_SECONDS = 0.5;
/** The shutdown may kill the very command that began it. */
const KILLED = 128;

/** shutdown counts in whole minutes. */
const delayMinutes = ({ pre_reboot_delay, reboot_command }: Args) =>
  reboot_command ? 0 : Math.max(Math.floor(pre_reboot_delay / 60), 0);

function rebootScript(args: Args): Script {
  const minutes = delayMinutes(args);
  const usual = sh`if command -v shutdown >/dev/null; then shutdown -r ${`+${minutes}`} ${args.msg}; else reboot -d ${minutes * 60}; fi`;
  return sh`PATH=${args.search_paths.join(':')}:$PATH; ${args.reboot_command ? sh`eval ${args.reboot_command}` : usual}`;
}

async function awaitReturn({ args, boot }: Reboot, task: TaskContext): Promise<string | undefined> {
  const { reboot_timeout: seconds, connect_timeout, boot_time_command, test_command } = args;
  const isNewBoot = ({ status, stdout }: Reply) => status === 0 && ![boot, ''].includes(stdout.toString().trim());
  const booted = {
    ...{ what: 'the host to come back', script: sh`eval ${boot_time_command}`, sleepSeconds: POLL_SECONDS },
    ...{ seconds: seconds + delayMinutes(args) * 60, attemptSeconds: connect_timeout },
    obstacle: (reply: Reply) => (isNewBoot(reply) ? undefined : 'It has yet to go down.'),
  };
  const works = {
    ...{ what: 'test_command to succeed', script: sh`eval ${test_command}`, sleepSeconds: POLL_SECONDS },
    ...{ seconds, attemptSeconds: seconds },
    obstacle: (reply: Reply) => (reply.status === 0 ? undefined : failureOf('run it', reply)),
  };
  return (await keepAsking(booted, task)) ?? keepAsking(works, task);
}

export const reboot: ActingModule<Args, string, Reboot> = {
  async probe({ boot_time_command }, { shell, access }) {
    if (access().login.transport === 'local')
      throw new TaskError('With a local connection, reboot would reboot the controller.');
    const step = {
      summary: 'tell which boot this is',
      script: sh`eval ${boot_time_command}`,
      timeoutSeconds: COMMAND_SECONDS,
    };
    return (await runStep(shell, step)).toString().trim();
  },

  decide: (args, boot) => ({ steps: [{ summary: 'reboot', args, boot }], result: { rebooted: true, elapsed: 0 } }),

  async apply(step, task) {
    const start = performance.now();
    const reply = await attempt(rebootScript(step.args), COMMAND_SECONDS, task);
    if (typeof reply === 'object' && reply.status !== 0 && reply.status < KILLED)
      return { failure: failureOf('reboot', reply), result: { rebooted: false } };
    await sleep(Math.max(step.args.post_reboot_delay, 0), task);
    return { failure: await awaitReturn(step, task), result: { elapsed: secondsSince(start) } };
  },
};
