import type { RunOptions } from '../engine/options.ts';
import { loadInventory } from '../inventory/load.ts';
import type { Screen } from '../report/screen.ts';
import { combine } from '../source/merge.ts';
import { inventorySources } from './begin.ts';
import { configuredOptions } from './configuration.ts';
import { parseExtraVars } from './extra-vars.ts';
import { repeatableFlags } from './invocation.ts';
import { resolveLimit } from './limit.ts';
import { terminalAsker } from './prompts.ts';
import type { RunFlags } from './run.ts';
import { fillKeyring, keySources } from './vault/keys.ts';

interface Subject {
  /** As a remedy is to name it. */
  playbook: string;
  /** Whose group_vars and host_vars apply. */
  folder: string | undefined;
  configFile: string | undefined;
}

/** What the flags and the settings come to. */
export async function setUp(
  { playbook, folder, configFile }: Subject,
  flags: RunFlags,
  screen: Screen,
  signal: AbortSignal,
) {
  const atTerminal = terminalAsker(signal);
  const ask: RunOptions['ask'] = atTerminal && ((text, secret) => screen.alone(() => atTerminal(text, secret)));
  await fillKeyring(keySources(flags), ask);
  const sources = inventorySources(flags);
  const inventory = loadInventory(sources, folder);
  const configured = configuredOptions(flags);
  const options = {
    ...configured,
    configFile,
    inventorySources: sources,
    limit: flags.limit === undefined ? undefined : resolveLimit(flags.limit, inventory),
    extraVars: combine((flags.extraVars ?? []).map(parseExtraVars), configured.mergeHashes),
    invocation: { playbook, limit: flags.limit, flags: repeatableFlags(flags) },
    signal,
    ask,
  } satisfies RunOptions;
  return { inventory, options };
}
