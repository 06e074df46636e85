import { addHandlers, announceRoles } from './announce.ts';
import { playFrame } from './frame.ts';
import { type Batch, type Place, Roster, type Run } from './state.ts';
import type { Target } from './targets.ts';
import { flushHandlers, runNodes } from './walk.ts';

async function runBatch(target: Target, roster: Roster, run: Run): Promise<void> {
  const { play } = target;
  const batch: Batch = {
    target,
    roster,
    handlers: new Map(),
    exposed: { roles: new Set(), defaults: new Map(), vars: new Map() },
    completed: new Map(),
    shared: new Map(),
    varsFiles: new Map(),
    cleanUps: [],
  };
  const place: Place = { run, batch, roster, frame: playFrame(play), rescue: 'none' };
  announceRoles(batch, play.sections.flat(), place.frame, true);
  addHandlers(batch, play.handlers, place.frame);
  try {
    if (play.gather) await runNodes([play.gather], roster.hosts, place);
    for (const section of play.sections) {
      await runNodes(section, roster.hosts, place);
      await flushHandlers(roster.hosts, place);
    }
  } catch (error) {
    run.stop(error);
  }
  for (const cleanUp of batch.cleanUps.toReversed()) {
    try {
      await cleanUp();
    } catch (error) {
      run.stop(error);
    }
  }
}

/** False if no later play may run: after a fatal failure, or when a whole batch has failed. */
export async function runPlay(target: Target, run: Run): Promise<boolean> {
  const { name, batches } = target;
  const { check } = run.options;
  if (batches.length === 0) run.emit({ type: 'play', name, hosts: [], check });
  for (const hosts of batches) {
    const roster = new Roster(hosts, false, run.failed, run.unreachable);
    const starters = roster.active();
    run.emit({ type: 'play', name, hosts: starters, check });
    if (starters.length === 0) continue;
    await runBatch(target, roster, run);

    const wipedOut = starters.every((host) => run.failed.has(host) || run.unreachable.has(host));
    if (run.stopped || roster.fatal || wipedOut) return false;
    if (roster.playEnded) break;
  }
  return true;
}
