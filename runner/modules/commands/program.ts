import { lines, type Script, sh } from '../../connection/script.ts';
import type { Reply } from '../../connection/shell.ts';
import type { JsonObject } from '../../source/value.ts';
import { expanded, globbed } from '../expand.ts';
import type { ShellModule } from '../module.ts';
import { failureOf } from '../steps.ts';

export interface ProgramArgs {
  chdir?: string;
  creates?: string;
  removes?: string;
  stdin?: string;
  stdin_add_newline: boolean;
  strip_empty_ends: boolean;
}

interface Program {
  /** How a step names it. Its arguments may hold secrets, so they are left out. */
  name: string;
  /** As it is registered. */
  cmd: string | string[];
  words: Script[];
}

interface ProgramState {
  check: boolean;
  started: number;
  /** Whether anything matches `creates`, and `removes`. */
  created: boolean;
  removable: boolean;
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

function sayIfFound(pattern: string | undefined, folder: string | undefined, word: string): Script | undefined {
  if (!pattern) return undefined;
  const paths = folder && !/^[/~$]/.test(pattern) ? sh`${expanded(`${folder}/`)}${globbed(pattern)}` : globbed(pattern);
  return sh`for f in ${paths}; do if [ -e "$f" ] || [ -L "$f" ]; then echo ${word}; break; fi; done`;
}

function whyNotRun(args: ProgramArgs, state: ProgramState): string | undefined {
  if (args.creates && state.created) return `${args.creates} exists`;
  if (args.removes && !state.removable) return `${args.removes} does not exist`;
  return undefined;
}

function output(name: string, bytes: Buffer, strip: boolean): JsonObject {
  const text = bytes.toString();
  let end = text.length;
  while (strip && (text[end - 1] === '\n' || text[end - 1] === '\r')) end--;
  const kept = text.slice(0, end);
  const split = kept.split(/\r\n|[\r\n]/);
  return { [name]: kept, [`${name}_lines`]: split.at(-1) === '' ? split.slice(0, -1) : split };
}

function times(start: number, end: number): JsonObject {
  const stamp = (time: number) => new Date(time).toISOString().replace('T', ' ').replace('Z', '000');
  return { start: stamp(start), end: stamp(end), delta: stamp(end - start).replace(/^\S+ 0?/, '') };
}

/** What `command` and `shell` share: all but how their arguments name a program. */
export function programModule<Args extends ProgramArgs>(
  programOf: (args: Args) => Program,
): ShellModule<Args, ProgramState> {
  return {
    async probe({ chdir, creates, removes }, task) {
      const state = { check: task.check, started: Date.now(), created: false, removable: false };
      if (!creates && !removes) return state;
      const script = lines([sayIfFound(creates, chdir, 'created'), sayIfFound(removes, chdir, 'removable')]);
      const { stdout } = await task.shell.run({ script });
      return { ...state, created: stdout.includes('created'), removable: stdout.includes('removable') };
    },

    decide(args, state) {
      const { name, cmd, words } = programOf(args);
      const result = { ...NOT_RUN, cmd, msg: '' };
      const reason = whyNotRun(args, state);
      if (reason) {
        const note = output('stdout', Buffer.from(`skipped, since ${reason}`), false);
        return { steps: [], result: { ...result, ...note, msg: `Did not run the command, since ${reason}` } };
      }
      if (state.check && !args.creates && !args.removes) {
        return { steps: [], result, skip: 'Check mode runs no command.' };
      }
      const script = lines([!!args.chdir && sh`cd -- ${expanded(args.chdir)} || exit`, sh`exec ${words}`]);
      const stdin = args.stdin && args.stdin + (args.stdin_add_newline ? '\n' : '');
      return { steps: [{ summary: `run ${name}`, script, stdin }], result };
    },

    conclude(args, state, replies) {
      const reply = replies[0] as Reply;
      const result = {
        rc: reply.status,
        ...output('stdout', reply.stdout, args.strip_empty_ends),
        ...output('stderr', reply.stderr, args.strip_empty_ends),
        ...times(state.started, Date.now()),
      };
      if (reply.status === 0) return { result };
      const failure = failureOf(`run ${programOf(args).name}`, reply);
      return { result: { ...result, msg: failure }, failure };
    },
  };
}
