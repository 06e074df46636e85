import type { Meta } from '../playbook/tree.ts';
import { enter } from './frame.ts';
import { loginOf } from './login.ts';
import { endpointOf } from './shell.ts';
import type { Place } from './state.ts';
import { runTask } from './task.ts';
import type { Act } from './turn.ts';
import { flushHandlers } from './walk.ts';

export async function runMeta(task: Meta, hosts: readonly string[], outer: Place): Promise<void> {
  const { command } = task;
  const place = { ...outer, frame: enter(outer.frame, task) };
  const { run, roster } = place;
  const forAll = command === 'end_play' || command === 'end_batch';
  const reached = new Set<string>();
  const act: Act = async (turn) => {
    reached.add(turn.host);
    if (command === 'reset_connection') await run.connections.reset(loginOf(place, endpointOf(turn)));
    return { steps: [] };
  };
  await runTask(task, hosts, place, act, { once: forAll, quiet: true });
  if (reached.size === 0) return;

  if (command === 'flush_handlers') {
    await flushHandlers(
      hosts.filter((host) => reached.has(host)),
      outer,
    );
  }
  if (forAll || command === 'end_host') for (const host of forAll ? roster.hosts : reached) roster.ended.add(host);
  if (command === 'end_play') roster.playEnded = true;
}
