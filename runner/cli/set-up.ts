import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { RunOptions } from '../engine/options.ts';
import { loadInventory } from '../inventory/load.ts';
import { resolvePlaybookPath } from '../playbook/load.ts';
import type { Screen } from '../report/screen.ts';
import { InputError } from '../source/errors.ts';
import { parseExtraVars } from './extra-vars.ts';
import { repeatableFlags } from './invocation.ts';
import { resolveLimit } from './limit.ts';
import { askAtTerminal, hasTerminal } from './prompts.ts';
import type { RunFlags } from './run.ts';

/** What the flags come to, for a run of these playbooks. */
export function setUp(paths: string[], flags: RunFlags, screen: Screen, signal: AbortSignal) {
  const inventory = loadInventory(flags.inventory ?? [], playbookFolder(paths));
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
    signal,
    ask: hasTerminal() ? (text, secret) => screen.alone(() => askAtTerminal(text, secret, signal)) : undefined,
  };
  return { inventory, options };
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
