import { lines, type Script, sh } from '../../connection/script.ts';
import type { Payload, Reply } from '../../connection/shell.ts';
import type { JsonObject } from '../../source/value.ts';
import { encode } from '../../template/python/bytes.ts';
import { expanded } from '../expand.ts';
import type { ShellModule, TaskContext } from '../module.ts';
import { failureOf } from '../steps.ts';
import { type Conditions, reasonNotToRun } from './conditions.ts';

export interface ProgramArgs extends Conditions {
  stdin?: string;
  stdin_add_newline?: boolean;
  strip_empty_ends?: boolean;
}

interface Program {
  /** How a step names it. Its arguments may hold secrets, so they are left out. */
  name: string;
  script: Script;
  payload?: Payload | undefined;
  /** As it is registered. Ansible's raw and script have none, and register only the exit code and the output. */
  cmd?: string | string[];
}

interface ProgramState {
  program: Program;
  check: boolean;
  started: number;
  reason: string | undefined;
}

const NOT_RUN = {
  rc: 0,
  stdout: '',
  stderr: '',
  stdout_lines: [],
  stderr_lines: [],
  start: null,
  end: null,
  delta: null,
};

/** Printed by a script that could not start its program, before the rc that Ansible gives for that. */
const unstarted = (rc: string) => sh`{ printf 'baton-unstarted %s' ${rc}; exit 1; }`;

/** Replaces the script with a program, which is never one of the shell's own commands. */
export function execute(words: Script[]): Script {
  const refuse = (reason: string, rc: string) => sh`{ printf '%s: %s\n' "$1" ${reason} >&2; ${unstarted(rc)}; }`;
  return sh`set -- ${words}
case $1 in */*) [ -e "$1" ];; *) command -v -- "$1" >/dev/null;; esac || ${refuse('No such file or directory', '2')}
case $1 in */*) [ -f "$1" ] && [ -x "$1" ];; esac || ${refuse('Permission denied', '13')}
exec "$@"`;
}

function output(name: string, bytes: Buffer, strip = false): JsonObject {
  const text = bytes.toString();
  let end = text.length;
  while (strip && (text[end - 1] === '\n' || text[end - 1] === '\r')) end--;
  const kept = text.slice(0, end);
  const split = kept.split(kept.includes('\r') ? /\r\n|[\r\n]/ : '\n');
  if (split.at(-1) === '') split.pop();
  return { [name]: kept, [`${name}_lines`]: split };
}

function times(start: number, end: number): JsonObject {
  const stamp = (time: number) => new Date(time).toISOString().replace('T', ' ').replace('Z', '000');
  return { start: stamp(start), end: stamp(end), delta: stamp(end - start).replace(/^\S+ 0?/, '') };
}

/** What command, shell, raw and script share: all but how their arguments name a program. */
export function programModule<Args extends ProgramArgs>(
  programOf: (args: Args, task: TaskContext) => Program | Promise<Program>,
): ShellModule<Args, ProgramState> {
  return {
    async probe(args, task) {
      const [reason, program] = await Promise.all([reasonNotToRun(args, task.shell), programOf(args, task)]);
      return { program, reason, check: task.check, started: Date.now() };
    },

    decide(args, { program: { name, cmd, script, payload }, check, reason }) {
      const result = cmd ? { ...NOT_RUN, cmd, msg: '' } : {};
      if (reason) {
        if (!cmd) return { steps: [], skip: `It was not run, since ${reason}.` };
        const note = output('stdout', Buffer.from(`skipped, since ${reason}`));
        return { steps: [], result: { ...result, ...note, msg: `Did not run the command, since ${reason}` } };
      }
      if (check && !args.creates && !args.removes) return { steps: [], result, skip: 'Check mode runs no command.' };
      const enter = !!args.chdir && sh`cd -- ${expanded(args.chdir)} || ${unstarted('null')}`;
      const stdin = payload ?? (args.stdin && encode(args.stdin + (args.stdin_add_newline ? '\n' : '')));
      return { steps: [{ summary: `run ${name}`, script: lines([enter, script]), stdin }], result };
    },

    conclude(args, { program: { name, cmd }, started }, replies) {
      const reply = replies[0] as Reply;
      const failure = reply.status === 0 ? undefined : failureOf(`run ${name}`, reply);
      const rc = failure && /^baton-unstarted (2|13|null)$/.exec(reply.stdout.subarray(0, 32).toString())?.[1];
      if (rc) return { unchanged: true, result: { rc: JSON.parse(rc), msg: failure }, failure };
      const result = {
        rc: reply.status,
        ...output('stdout', reply.stdout, args.strip_empty_ends),
        ...output('stderr', reply.stderr, args.strip_empty_ends),
        ...(cmd && times(started, Date.now())),
      };
      return failure ? { result: { ...result, msg: 'non-zero return code' }, failure } : { result };
    },
  };
}
