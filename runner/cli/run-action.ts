import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listPlays } from '../engine/list.ts';
import { loadPlaybooks } from '../engine/load.ts';
import { ExitCode, type RunOptions } from '../engine/options.ts';
import { runPlaybooks } from '../engine/run.ts';
import { loadInventory } from '../inventory/load.ts';
import { resolvePlaybookPath } from '../playbook/load.ts';
import { listingLines } from '../report/listing.ts';
import { createReporter, type Reporter } from '../report/reporter.ts';
import { Screen } from '../report/screen.ts';
import { isTerminal, printable } from '../report/text.ts';
import { InputError } from '../source/errors.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { parseExtraVars } from './extra-vars.ts';
import { watchInterrupts } from './interrupts.ts';
import { repeatableFlags } from './invocation.ts';
import { resolveLimit } from './limit.ts';
import { askAtTerminal, hasTerminal, readPasswords } from './prompts.ts';
import type { RunFlags } from './run.ts';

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
  const inventory = loadInventory(flags.inventory ?? [], playbookFolder(paths));
  const interrupt = new AbortController();
  const options: RunOptions = {
    limit: flags.limit === undefined ? undefined : resolveLimit(flags.limit, inventory),
    extraVars: new Map(flags.extraVars?.flatMap((text) => [...parseExtraVars(text)])),
    check: flags.check ?? false,
    diff: flags.diff ?? false,
    tags: flags.tags ?? [],
    skipTags: flags.skipTags ?? [],
    forks: flags.forks,
    user: flags.user,
    privateKey: flags.privateKey,
    connection: flags.connection,
    sshCommonArgs: flags.sshCommonArgs,
    timeoutSeconds: flags.timeout,
    become: flags.become ?? false,
    becomeUser: flags.becomeUser,
    verbosity: flags.verbose ?? 0,
    invocation: { playbook: paths[0] ?? '', limit: flags.limit, flags: repeatableFlags(flags) },
    signal: interrupt.signal,
    ask: hasTerminal()
      ? (text, secret) => screen.alone(() => askAtTerminal(text, secret, interrupt.signal))
      : undefined,
  };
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

/** The folder whose group_vars and host_vars apply. A run has one inventory, so its playbooks must agree on them. */
function playbookFolder(paths: string[]): string | undefined {
  const folders = [...new Set(paths.map((path) => resolve(dirname(resolvePlaybookPath(path)))))];
  const withVars = folders.find((folder) => ['group_vars', 'host_vars'].some((name) => existsSync(join(folder, name))));
  if (folders.length === 1 || !withVars) return folders[0];
  throw new InputError(`The playbooks are in different folders, and ${withVars} has its own group_vars or host_vars.`, {
    remedy: 'Run them with one command each.',
  });
}
