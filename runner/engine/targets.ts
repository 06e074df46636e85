import type { Inventory } from '../inventory/inventory.ts';
import { oneOrMany } from '../playbook/fields.ts';
import { watching } from '../playbook/layers.ts';
import type { Play } from '../playbook/tree.ts';
import { InputError, type Position } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import type { RawDict } from '../source/value.ts';
import { resolve, toText, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { playScope, withVariables } from './scope.ts';
import { inBatches, inOrder } from './serial.ts';
import type { Run } from './state.ts';
import { amountOf, flagOf, labelOf, settingOf, textOf } from './values.ts';

/** A play with its hosts. */
export interface Target {
  play: Play;
  name: string;
  pattern: string;
  /** The answers to `vars_prompt`. */
  answers: RawDict;
  /** Before `--limit`, and after. */
  allHosts: string[];
  hosts: string[];
  batches: string[][];
  forceHandlers: boolean;
  maxFailPercentage: number | undefined;
}

type Warn = (text: string, position?: Position) => void;

const hint = (term: string, inventory: Inventory) => didYouMean(term, [...inventory.groupNames(), ...inventory.hosts]);

const unknown = (term: string, inventory: Inventory) =>
  [`No host or group matches "${term}".`, hint(term, inventory)].filter(Boolean).join(' ');

export function withinLimit(hosts: string[], inventory: Inventory, limit: string | undefined): string[] {
  const allowed = limit === undefined ? undefined : new Set(inventory.match(limit).hosts);
  return allowed ? hosts.filter((host) => allowed.has(host)) : hosts;
}

function settle(play: Play, { inventory, options }: Run, scope: Scope, answers: RawDict, warn?: Warn): Target {
  const { position } = play;
  const terms = oneOrMany(resolve(play.hosts, scope)).flat();
  const pattern = terms.map((term) => toText(resolve(term, scope))).join(',');
  const { hosts: allHosts, unmatched } = inventory.match(pattern);
  for (const term of unmatched) warn?.(unknown(term, inventory), position);
  if (allHosts.length === 0 && unmatched.length === 0) warn?.(`"${pattern}" matches no host.`, position);

  const hosts = withinLimit(allHosts, inventory, options.limit);
  return {
    play,
    name: labelOf(play.name ?? '', scope) || pattern,
    pattern,
    answers,
    allHosts,
    hosts,
    batches: inBatches(inOrder(hosts, textOf(play.order, scope), position), settingOf(play.serial, scope), position),
    forceHandlers: flagOf(play.forceHandlers, scope) ?? options.forceHandlers ?? false,
    maxFailPercentage: amountOf('max_fail_percentage', play.maxFailPercentage, scope),
  };
}

/** Worked out as the play starts, since earlier plays may have added hosts and groups. */
export function targetOf(play: Play, run: Run, answers: RawDict, warn: Warn): Target {
  return settle(play, run, playScope(run, play, answers), answers, warn);
}

/** Finds what is wrong with any play's hosts before the first play starts, as far as that can be told. */
export function checkTargets(plays: readonly Play[], run: Run, warn: Warn): void {
  const { inventory, options } = run;
  const mayHaveHosts = plays.filter((play) => {
    const later = ['hostvars', 'groups', ...play.prompts.map(({ name }) => name)];
    let unforeseeable = false;
    const watch = watching((name) => {
      unforeseeable ||= later.includes(name);
    });
    try {
      return settle(play, run, withVariables(watch, playScope(run, play, new Map())), new Map()).hosts.length > 0;
    } catch (error) {
      if (unforeseeable && error instanceof UndefinedError) return true;
      throw error;
    }
  });
  if (options.limit === undefined) return;
  const { unmatched } = inventory.match(options.limit);
  if (mayHaveHosts.length === 0) {
    const hints = unmatched.map((term) => hint(term, inventory));
    throw new InputError(`--limit "${options.limit}" leaves no host in any play.`, {
      remedy: hints.find(Boolean) ?? 'Run with --list-hosts and no limit to see the hosts.',
    });
  }
  for (const term of unmatched) warn(`--limit: ${unknown(term, inventory)}`);
}
