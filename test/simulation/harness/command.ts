import { parseArgs } from 'node:util';
import { repeatableFlags } from '../../../runner/cli/invocation.ts';
import { loadPlaybooks } from '../../../runner/engine/load.ts';
import type { RunOptions } from '../../../runner/engine/options.ts';
import type { Playbook } from '../../../runner/playbook/tree.ts';
import { shippedPath } from '../../../runner/source/shipped.ts';

export interface Command {
  /** Without its folder and ending. `one-by-one` is site.yml with `serial: 1`. */
  playbook: string;
  limit?: string[];
  vars: Record<string, string>;
  check?: boolean;
}

const OPTIONS = {
  inventory: { type: 'string', short: 'i' },
  limit: { type: 'string' },
  extra: { type: 'string', short: 'e', multiple: true },
  check: { type: 'boolean' },
} as const;

/** Takes a whole `baton run` line, or the short form: `shrink --limit a -e k3s_handoff=auto`. */
export function parseCommand(line: string): Command {
  const args = line.replace(/^baton run playbooks\/(\S+)\.yml/, '$1').split(' ');
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const vars = Object.fromEntries((values.extra ?? []).map((pair) => pair.split('=')));
  return { playbook: positionals[0], limit: values.limit?.split(','), vars, check: values.check };
}

const pairsOf = ({ vars }: Command) => Object.entries(vars).map((pair) => pair.join('='));

export function spell(command: Command): string {
  const { playbook, limit, check } = command;
  const flags = [limit && `--limit ${limit}`, ...pairsOf(command).map((pair) => `-e ${pair}`), check && '--check'];
  return [playbook, ...flags].filter(Boolean).join(' ');
}

export function optionsOf(command: Command, signal: AbortSignal): RunOptions {
  const limit = command.limit?.join(',');
  const flags = repeatableFlags({ inventory: ['inventory.yml'], extraVars: pairsOf(command) });
  return {
    limit,
    extraVars: new Map(Object.entries(command.vars)),
    check: command.check === true,
    diff: false,
    tags: [],
    skipTags: [],
    become: false,
    verbosity: 0,
    invocation: { playbook: `playbooks/${command.playbook}.yml`, limit, flags },
    signal,
  };
}

const loaded = new Map<string, Playbook[]>();

export async function playbooksOf({ playbook }: Command): Promise<Playbook[]> {
  const path = shippedPath(playbook === 'one-by-one' ? 'test/simulation/harness' : 'playbooks', `${playbook}.yml`);
  if (!loaded.has(path)) loaded.set(path, await loadPlaybooks([path], { extraVars: new Map() }, () => {}));
  return loaded.get(path) as Playbook[];
}
