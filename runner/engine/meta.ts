import type { Meta } from '../playbook/tree.ts';
import { clearFacts } from './facts.ts';
import { enter } from './frame.ts';
import { accessOf } from './shell.ts';
import type { Place } from './state.ts';
import { runTask } from './task.ts';
import type { Act } from './turn.ts';
import { flushHandlers } from './walk.ts';

/** The first host's condition decides these for all. */
const FOR_ALL = ['clear_facts', 'clear_host_errors', 'end_batch', 'end_play', 'refresh_inventory'];

/** The hosts sit out the rest of this play, and take part in the next. */
function clearErrors({ run, batch, roster }: Place): void {
  for (const host of batch.target.hosts) {
    const hadFailed = run.failed.delete(host);
    if (run.unreachable.delete(host) || hadFailed) roster.ended.add(host);
  }
}

async function obey(command: string, hosts: readonly string[], place: Place): Promise<void> {
  const { run, batch, roster } = place;
  switch (command) {
    case 'flush_handlers':
      return flushHandlers(hosts, place);
    case 'refresh_inventory':
      return run.reloadInventory();
    case 'clear_host_errors':
      return clearErrors(place);
    case 'clear_facts':
      for (const host of batch.target.hosts) clearFacts(run, host);
      return;
    case 'end_role':
      for (const host of hosts) roster.resting.add(host);
      return;
    case 'end_host':
    case 'end_batch':
    case 'end_play':
      for (const host of command === 'end_host' ? hosts : roster.hosts) roster.ended.add(host);
      roster.playEnded ||= command === 'end_play';
  }
}

export async function runMeta(task: Meta, hosts: readonly string[], outer: Place): Promise<void> {
  const { command } = task;
  const reached = new Set<string>();
  const act: Act = async (turn) => {
    reached.add(turn.host);
    if (command === 'reset_connection') await outer.run.connections.reset(accessOf(turn).login);
    return { steps: [] };
  };
  const frame = enter(outer.frame, task);
  const place = { ...outer, frame: { ...frame, settings: { ...frame.settings, run_once: false } } };
  await runTask(task, hosts, place, act, { once: FOR_ALL.includes(command), quiet: true });
  if (reached.size > 0)
    await obey(
      command,
      hosts.filter((host) => reached.has(host)),
      outer,
    );
}
