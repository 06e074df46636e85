import { sh } from '../../connection/script.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { pythonRegExp } from '../../template/regex.ts';
import { readFile } from '../files/read.ts';
import { survey } from '../files/state.ts';
import { firstMatch } from '../files/text.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { failureOf, giveUp, sleep } from '../steps.ts';
import { countConnections, type Draining } from './sockets.ts';

interface Args extends Draining {
  path?: string;
  search_regex?: string;
  state: 'started' | 'present' | 'stopped' | 'absent' | 'drained';
  delay: number;
  sleep: number;
  timeout: number;
  connect_timeout: number;
  msg?: string;
}

interface Wait extends Step {
  args: Args;
}

const SHORTEST_SLEEP_SECONDS = 0.1;
const NO_TOOL = 127;
const CONNECT = 'exec 3<>"/dev/tcp/$0/$1" || exit 1; [ "$2" = 0 ] || timeout "$2" cat <&3 | head -c 65536';

function waitsToGo({ state }: Args): boolean {
  return state === 'stopped' || state === 'absent' || state === 'drained';
}

function describe(args: Args): string {
  const { host, port, path, search_regex, timeout } = args;
  const place = port ? `${host}:${port}` : path;
  if (!place) return `${timeout} s`;
  if (args.state === 'drained') return `${place} to drain`;
  return `${search_regex ? `/${search_regex}/ in ` : ''}${place}${waitsToGo(args) ? ' to go' : ''}`;
}

/** What the port says, or undefined if it is closed. A slow greeting gets a second more with each attempt. */
async function knock({ host, port = 0, search_regex, connect_timeout }: Args, attempt: number, task: TaskContext) {
  const listen = search_regex ? Math.min(attempt, connect_timeout) : 0;
  const script = sh`if command -v bash >/dev/null && command -v timeout >/dev/null; then
timeout ${connect_timeout + listen} bash -c ${CONNECT} ${host} ${port} ${listen}
elif command -v nc >/dev/null; then nc -w ${connect_timeout} -- ${host} ${port}
else (${giveUp('The host needs bash or nc to try a port.')}); exit ${NO_TOOL}; fi`;
  const reply = await task.shell.run({ script, timeoutSeconds: 2 * connect_timeout + 30 });
  if (reply.status === NO_TOOL) throw new TaskError(failureOf(`try ${host}:${port}`, reply));
  return reply.status === 0 ? reply.stdout.toString() : undefined;
}

/** The file's text if it is to be searched, or undefined if nothing is there. */
async function peek(path: string, { search_regex }: Args, { shell }: TaskContext) {
  if (search_regex) return (await readFile(shell, path)).bytes?.toString();
  return (await survey(shell, [{ path, follow: true }])).states[0].inode && '';
}

async function look(args: Args, attempt: number, task: TaskContext): Promise<string | undefined> {
  if (args.state === 'drained') return (await countConnections(task.shell, args)) > 0 ? '' : undefined;
  return args.path ? peek(args.path, args, task) : knock(args, attempt, task);
}

export const waitFor: ActingModule<Args, { check: boolean }, Wait> = {
  async probe({ port, path, search_regex, state }, { check, position }) {
    if (state === 'drained' && !port) throw new InputError('state: drained needs port.', { position });
    if (port && path) throw new InputError('wait_for takes either port or path, not both.', { position });
    if (search_regex && !port && !path) throw new InputError('search_regex needs port or path.', { position });
    return { check };
  },

  decide(args, { check }) {
    if (check) return { steps: [], skip: 'Check mode waits for nothing.' };
    return { steps: [{ summary: `wait for ${describe(args)}`, args }] };
  },

  async apply({ args }, task) {
    const { state, port = null, path = null, search_regex = null, timeout } = args;
    const started = performance.now();
    const elapsed = () => (performance.now() - started) / 1000;
    const fields = (match?: RegExpExecArray | null) => ({
      ...{ state, port, path, search_regex, elapsed: Math.floor(elapsed()) },
      match_groups: Array.from(match ?? [], (group) => group ?? null).slice(1),
      match_groupdict: { ...match?.groups },
    });
    const pattern = pythonRegExp(search_regex ?? '', 'm');
    await sleep(port || path ? args.delay : Math.max(args.delay, timeout), task);
    if (!port && !path) return { unchanged: true, result: fields() };

    for (let attempt = 1; ; attempt++) {
      const text = await look(args, attempt, task);
      const match = text === undefined ? null : firstMatch(pattern, text);
      if ((match === null) === waitsToGo(args)) return { unchanged: true, result: fields(match) };
      const left = timeout - elapsed();
      if (left <= 0) {
        return {
          result: fields(),
          failure: args.msg || `Timeout when waiting for ${describe(args)}, after ${timeout} s.`,
        };
      }
      await sleep(Math.min(left, Math.max(args.sleep, SHORTEST_SLEEP_SECONDS)), task);
    }
  },
};
