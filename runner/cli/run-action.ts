import { listPlays } from '../engine/list.ts';
import { loadPlaybooks } from '../engine/load.ts';
import { ExitCode } from '../engine/options.ts';
import { runPlaybooks } from '../engine/run.ts';
import { listingLines } from '../report/listing.ts';
import { createReporter, type Reporter } from '../report/reporter.ts';
import { Screen } from '../report/screen.ts';
import { isTerminal, printable } from '../report/text.ts';
import { InputError } from '../source/errors.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { watchInterrupts } from './interrupts.ts';
import { readPasswords } from './prompts.ts';
import type { RunFlags } from './run.ts';
import { setUp } from './set-up.ts';

export async function run(paths: string[], flags: RunFlags): Promise<ExitCode> {
  const screen = new Screen(process.stdout, process.stderr);
  const reporter = await createReporter(screen, {
    live: isTerminal,
    verbosity: flags.verbose ?? 0,
    diff: !!flags.diff,
  });
  sourceWarnings.on('warning', (text, position) => reporter.emit({ type: 'warning', text, position }));
  try {
    return await runReported(paths, flags, screen, reporter);
  } finally {
    await reporter.close();
  }
}

async function runReported(paths: string[], flags: RunFlags, screen: Screen, { emit }: Reporter): Promise<ExitCode> {
  const interrupt = new AbortController();
  const { inventory, options } = setUp(paths, flags, screen, interrupt.signal);
  const playbooks = await loadPlaybooks(paths, options, emit);

  if (flags.listHosts || flags.listTasks) {
    screen.print(listingLines(listPlays(playbooks, inventory, options), flags));
    return ExitCode.done;
  }
  if (flags.syntaxCheck) {
    screen.print(paths.map((path) => `playbook: ${printable(path)}`));
    return ExitCode.done;
  }

  const passwords = await readPasswords(flags, options.ask);
  watchInterrupts(interrupt, (text) => emit({ type: 'warning', text }));
  let idle = true;
  const code = await runPlaybooks(playbooks, inventory, { ...options, ...passwords }, (event) => {
    if (event.type === 'play' && event.hosts.length > 0) idle = false;
    emit(event);
  });
  if (code === ExitCode.done && idle && !flags.inventory) {
    throw new InputError('Nothing ran, because no inventory was given.', { remedy: 'Name one with -i inventory.yml.' });
  }
  return code;
}
