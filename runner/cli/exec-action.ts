import { resolve } from 'node:path';
import type { RunEvent } from '../engine/events.ts';
import { loadPlaybooks } from '../engine/load.ts';
import { ExitCode } from '../engine/options.ts';
import { runPlaybooks } from '../engine/run.ts';
import { messageLines } from '../report/messages.ts';
import { Screen } from '../report/screen.ts';
import { formatHosts, printable } from '../report/text.ts';
import { configured } from '../source/config/settings.ts';
import type { Raw, Value } from '../source/value.ts';
import { parseYaml, toYaml } from '../source/yaml.ts';
import { readJson } from '../template/python/json.ts';
import { begin } from './begin.ts';
import type { ExecFlags } from './exec.ts';
import { resultLines } from './exec-output.ts';
import { watchInterrupts } from './interrupts.ts';
import { resolveLimit } from './limit.ts';
import { readPasswords } from './passwords.ts';
import { setUp } from './set-up.ts';

const QUIET_SECONDS = 30;

/** The play is made as YAML, so that it is read and checked like any other. */
function playOf(hosts: string, flags: ExecFlags): Raw[] {
  const { background, poll, taskTimeout } = flags;
  const module = flags.moduleName ?? configured('DEFAULT_MODULE_NAME') ?? 'command';
  const args = flags.args ?? configured('DEFAULT_MODULE_ARGS');
  const keywords = { timeout: taskTimeout, async: background, poll: background && poll };
  const task = { [module]: args === undefined ? null : asMapping(args), ...keywords };
  return parseYaml(toYaml([{ hosts, gather_facts: false, tasks: [task] }]), '--args') as Raw[];
}

/** A shell's `{ a; b; }` starts like JSON, and is not. */
function asMapping(args: string): Value {
  try {
    return args.trimStart().startsWith('{') ? readJson(args) : args;
  } catch {
    return args;
  }
}

export async function exec(pattern: string, flags: ExecFlags): Promise<ExitCode> {
  const screen = new Screen(process.stdout, process.stderr);
  const say = (lines: string[]) => screen.print(lines, screen.stderr);
  const configFile = begin(screen);
  const interrupt = new AbortController();
  const folder = flags.playbookDir ?? configured('PLAYBOOK_DIR');
  const { inventory, options } = await setUp(
    { playbook: 'playbooks/site.yml', folder, configFile },
    flags,
    screen,
    interrupt.signal,
  );
  const hosts = resolveLimit(pattern, inventory, 'The pattern');

  if (flags.listHosts) {
    const allowed = new Set(inventory.match(options.limit ?? hosts).hosts);
    const listed = inventory.match(hosts).hosts.filter((host) => allowed.has(host));
    screen.print([`  hosts (${listed.length}):`, ...listed.map((host) => `    ${printable(host)}`)]);
    return ExitCode.done;
  }

  const diffLines = options.diff ? (await import('../report/diffs.ts')).diffLines : undefined;
  let pending = new Set<string>();
  const timer = setInterval(
    () => pending.size > 0 && say([`running: [${formatHosts([...pending])}]`]),
    QUIET_SECONDS * 1000,
  );
  function emit(event: RunEvent): void {
    if (event.type === 'task') pending = new Set(event.hosts);
    else if (event.type === 'result') {
      pending.delete(event.host);
      screen.print(resultLines(event, { oneLine: !!flags.oneLine, diffLines }));
      timer.refresh();
    } else if (event.type !== 'progress' && ('text' in event || 'problem' in event)) say(messageLines(event));
  }

  const source = { path: resolve(folder ?? '.', 'exec'), entries: playOf(hosts, flags) };
  const playbooks = await loadPlaybooks([source], options, emit, inventory);
  const passwords = await readPasswords(flags, options.ask);
  watchInterrupts(interrupt, (text) => emit({ type: 'warning', text }));
  return runPlaybooks(playbooks, inventory, { ...options, ...passwords }, emit);
}
