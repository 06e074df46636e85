import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listPlays } from '../engine/list.ts';
import { loadPlaybooks } from '../engine/load.ts';
import { ExitCode } from '../engine/options.ts';
import { runPlaybooks } from '../engine/run.ts';
import { resolvePlaybookPath } from '../playbook/load.ts';
import { listingLines } from '../report/listing.ts';
import { createReporter } from '../report/reporter.ts';
import { Screen } from '../report/screen.ts';
import { isTerminal, printable } from '../report/text.ts';
import { InputError } from '../source/errors.ts';
import { begin, NAME_AN_INVENTORY } from './begin.ts';
import { configuredOptions } from './configuration.ts';
import { watchInterrupts } from './interrupts.ts';
import { readPasswords } from './passwords.ts';
import type { RunFlags } from './run.ts';
import { setUp } from './set-up.ts';

export async function run(paths: string[], flags: RunFlags): Promise<ExitCode> {
  const screen = new Screen(process.stdout, process.stderr);
  const configFile = begin(screen);
  const interrupt = new AbortController();
  const subject = { playbook: paths[0] ?? '', folder: playbookFolder(paths, flags), configFile };
  const { inventory, options } = await setUp(subject, flags, screen, interrupt.signal);
  const { emit, close } = await createReporter(screen, { live: isTerminal, ...options });
  try {
    const playbooks = await loadPlaybooks(paths, options, emit, inventory);

    if (flags.listHosts || flags.listTasks || flags.listTags) {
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
    if (code === ExitCode.done && idle && options.inventorySources.length === 0) {
      throw new InputError('Nothing ran, because no inventory was given.', NAME_AN_INVENTORY);
    }
    return code;
  } finally {
    await close();
  }
}

/** The folder whose group_vars and host_vars apply. A run has one inventory, so its playbooks must agree on them. */
function playbookFolder(paths: string[], flags: RunFlags): string | undefined {
  const options = configuredOptions(flags);
  const folders = [...new Set(paths.map((path) => resolve(dirname(resolvePlaybookPath(path, options)))))];
  const withVars = folders.find((folder) => ['group_vars', 'host_vars'].some((name) => existsSync(join(folder, name))));
  if (folders.length === 1 || !withVars) return folders[0];
  throw new InputError(`The playbooks are in different folders, and ${withVars} has its own group_vars or host_vars.`, {
    remedy: 'Run them with one command each.',
  });
}
