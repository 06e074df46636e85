import PQueue from 'p-queue';
import type { Node } from '../playbook/tree.ts';
import { addHandlers, announceRoles } from './announce.ts';
import { playFrame } from './frame.ts';
import { Handlers, settleNotifications } from './handlers.ts';
import { defaultForks } from './options.ts';
import { type Batch, type Place, Roster, type Run } from './state.ts';
import type { Target } from './targets.ts';
import { flushHandlers, runNodes } from './walk.ts';

async function gatherFacts(hosts: readonly string[], place: Place): Promise<void> {
  const { run, roster, batch } = place;
  const { gather } = batch.target.play;
  if (!gather) return;
  const due = run.options.gathering === 'smart' ? hosts.filter((host) => !run.host(host).gathered) : hosts;
  await runNodes([gather], due, place);
  for (const host of roster.active(due)) run.host(host).gathered = run.host(host).facts.size > 0;
}

/** Takes hosts through the play in step with each other. */
async function runCourse(sections: readonly Node[][], hosts: readonly string[], place: Place): Promise<void> {
  const { roster, batch } = place;
  await gatherFacts(hosts, place);
  for (const section of sections) {
    const starters = roster.active(hosts);
    await runNodes(section, starters, place);
    const flush = () => flushHandlers(starters, place);
    await (batch.target.forceHandlers ? roster.despiteFailures(starters, 'none', flush) : flush());
  }
}

async function runStrategy(sections: readonly Node[][], place: Place): Promise<void> {
  const { run, batch, roster } = place;
  const { strategy } = batch.target.play;
  const course = (hosts: readonly string[]) => runCourse(sections, hosts, place).catch((error) => run.stop(error));
  if (strategy === 'linear') return course(roster.hosts);
  // A pinned host keeps its fork until it is through the play.
  const lanes = new PQueue(strategy === 'host_pinned' ? { concurrency: batch.forks.concurrency } : {});
  await lanes.addAll(roster.hosts.map((host) => () => course([host])));
}

/** Ansible drops these in silence. */
function warnOfUnrunHandlers(place: Place): void {
  const { run, roster } = place;
  settleNotifications(place);
  for (const [{ position }, hosts] of roster.notified) {
    if (roster.active([...hosts]).length === 0) continue;
    const text = 'This handler was notified after its turn in the last flush, and has not run. Move it further down.';
    run.emit({ type: 'warning', text, position });
  }
}

async function runBatch(target: Target, sections: readonly Node[][], roster: Roster, run: Run): Promise<void> {
  const { play } = target;
  const batch: Batch = {
    target,
    roster,
    handlers: new Handlers(),
    forks: new PQueue({ concurrency: run.options.forks ?? defaultForks }),
    throttles: new Map(),
    exposed: { roles: new Map(), defaults: new Map(), vars: new Map() },
    completed: new Map(),
    shared: new Map(),
    varsFiles: new Map(),
    cleanUps: [],
  };
  const place: Place = { run, batch, roster, frame: playFrame(play, run.options), rescue: 'none' };
  announceRoles(batch, play.sections.flat(), place.frame, !run.options.privateRoleVars);
  addHandlers(batch, play.handlers, place.frame);
  await runStrategy(sections, place);
  for (const cleanUp of batch.cleanUps.toReversed()) {
    try {
      await cleanUp();
    } catch (error) {
      run.stop(error);
    }
  }
  if (!run.stopped) warnOfUnrunHandlers(place);
}

/** False if no later play may run: after a fatal failure, or when a whole batch has failed. */
export async function runPlay(target: Target, sections: readonly Node[][], run: Run): Promise<boolean> {
  const { name, batches, maxFailPercentage } = target;
  const { check } = run.options;
  if (batches.length === 0) run.emit({ type: 'play', name, hosts: [], check });
  for (const hosts of batches) {
    const roster = new Roster(hosts, false, run.failed, run.unreachable);
    if (maxFailPercentage !== undefined)
      roster.mostFailures = run.failed.size + (hosts.length * maxFailPercentage) / 100;
    const starters = roster.active();
    run.emit({ type: 'play', name, hosts: starters, check });
    if (starters.length === 0) continue;
    await runBatch(target, sections, roster, run);

    const wipedOut = starters.every((host) => run.failed.has(host) || run.unreachable.has(host));
    if (run.stopped || roster.fatal || wipedOut) return false;
    if (roster.playEnded) break;
  }
  return true;
}
