import type { Include } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import { resolve } from '../template/index.ts';
import { failTogether } from './failures.ts';
import { enter, enterInclude } from './frame.ts';
import { type Inclusion, loadInclusion, open } from './include.ts';
import { inBatches } from './serial.ts';
import { type Place, Roster } from './state.ts';
import { runTask } from './task.ts';
import { type Act, catchUp, type Turn } from './turn.ts';
import { positionIn, settingOf } from './values.ts';
import { flushHandlers, runNodes } from './walk.ts';

function batchesOf(task: Include, { place, scope }: Turn): string[][] {
  const { inventory } = place.run;
  const position = positionIn(task.forHosts) ?? task.position;
  const hosts = resolve(task.forHosts ?? null, scope);
  if (!Array.isArray(hosts) || !hosts.every((host) => typeof host === 'string')) {
    throw new InputError('for_hosts needs a list of host names.', { position });
  }
  const stranger = hosts.find((host) => !inventory.has(host));
  if (stranger !== undefined) {
    const remedy = didYouMean(stranger, inventory.hosts);
    throw new InputError(`for_hosts names "${stranger}", which is not in the inventory.`, { position, remedy });
  }
  return inBatches([...new Set(hosts)], settingOf(task.serial, scope), task.position);
}

/** Runs an include as a play of its own over any inventory hosts, and ends the run at its first failure. */
export async function runForHosts(task: Include, hosts: readonly string[], outer: Place): Promise<void> {
  const chosen: { batches: string[][]; inclusion?: Inclusion } = { batches: [] };
  const act: Act = async (turn) => {
    chosen.batches = batchesOf(task, turn);
    if (chosen.batches.length > 0) chosen.inclusion = await loadInclusion(task, turn);
    return { steps: [] };
  };
  // Nothing may ignore a list that could not be worked out.
  const own = enter(enterInclude(outer.frame, task), task);
  const frame = { ...own, includeDepth: outer.frame.includeDepth, settings: { ...own.settings, ignore_errors: false } };
  await runTask(task, hosts, { ...outer, frame }, act, { once: true, quiet: true });
  if (!chosen.inclusion) return;

  // Conditions and tags have selected the whole, and `run_once` was about the outer hosts.
  const settings = { ...outer.frame.settings, run_once: false };
  const around = { ...outer.frame, conditions: [], everyTag: true, settings };
  const inside = open(task, chosen.inclusion, { ...outer, frame: around });
  for (const batch of chosen.batches) {
    const roster = new Roster(batch, true);
    const place: Place = { ...outer, roster, frame: inside, rescue: outer.rescue === 'none' ? 'none' : 'outside' };
    for (const host of batch) catchUp(place, host);
    await runNodes(chosen.inclusion.nodes, batch, place);
    await flushHandlers(batch, place);

    if (roster.fatal) return failTogether(outer, hosts, roster.fatal);
    if (roster.playEnded || outer.run.stopped) return;
  }
}
