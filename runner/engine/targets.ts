import type { Inventory } from '../inventory/inventory.ts';
import { oneOrMany } from '../playbook/fields.ts';
import { layered } from '../playbook/layers.ts';
import type { Play, Playbook } from '../playbook/tree.ts';
import { InputError, type Position } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import { resolve, toText } from '../template/index.ts';
import { runVariables } from './magic.ts';
import type { RunOptions } from './options.ts';
import { inBatches } from './serial.ts';
import { labelOf, settingOf } from './values.ts';

/** A play with its hosts. */
export interface Target {
  play: Play;
  name: string;
  pattern: string;
  /** Before `--limit`, and after. */
  allHosts: string[];
  hosts: string[];
  batches: string[][];
}

type Warn = (text: string, position?: Position) => void;

/** Settles every play's hosts before the first play starts. */
export function targetsOf(playbooks: readonly Playbook[], inventory: Inventory, options: RunOptions, warn: Warn) {
  const hint = (term: string) => didYouMean(term, [...inventory.groupNames(), ...inventory.hosts]);
  const unknown = (term: string) => [`No host or group matches "${term}".`, hint(term)].filter(Boolean).join(' ');
  const limit = options.limit === undefined ? undefined : inventory.match(options.limit);
  const allowed = limit && new Set(limit.hosts);

  const plays = playbooks.flatMap((playbook) => playbook.plays);
  const targets = plays.map((play): Target => {
    const files = play.varsFiles.filter((file) => file instanceof Map);
    const scope = layered([runVariables(inventory, options, play), options.extraVars, ...files, play.vars]);
    const terms = oneOrMany(resolve(play.hosts, scope)).flat();
    const pattern = terms.map((term) => toText(resolve(term, scope))).join(',');
    const { hosts: allHosts, unmatched } = inventory.match(pattern);
    for (const term of unmatched) warn(unknown(term), play.position);
    if (allHosts.length === 0 && unmatched.length === 0) warn(`"${pattern}" matches no host.`, play.position);

    const hosts = allowed ? allHosts.filter((host) => allowed.has(host)) : allHosts;
    const batches = inBatches(hosts, settingOf(play.serial, scope), play.position);
    return { play, name: labelOf(play.name ?? '', scope) || pattern, pattern, allHosts, hosts, batches };
  });

  if (limit && targets.every(({ hosts }) => hosts.length === 0)) {
    throw new InputError(`--limit "${options.limit}" leaves no host in any play.`, {
      remedy: limit.unmatched.map(hint).find(Boolean) ?? 'Run with --list-hosts and no limit to see the hosts.',
    });
  }
  for (const term of limit?.unmatched ?? []) warn(`--limit: ${unknown(term)}`);
  return targets;
}
