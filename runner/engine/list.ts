import type { Inventory } from '../inventory/inventory.ts';
import { written } from '../playbook/fields.ts';
import { layered } from '../playbook/layers.ts';
import type { Playbook } from '../playbook/tree.ts';
import type { Position } from '../source/errors.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { staticTasks } from './announce.ts';
import { enter, isChosen, playFrame } from './frame.ts';
import type { RunOptions } from './options.ts';
import { Run } from './state.ts';
import { checkTargets, targetOf } from './targets.ts';
import { taskName } from './task.ts';

interface ListedPlay {
  name: string;
  pattern: string;
  hosts: string[];
  tasks: { name: string; tags: string[] }[];
}

/** What would run, as far as can be told without running: an include is one task, and a rescue is left out. */
export function listPlays(playbooks: readonly Playbook[], inventory: Inventory, options: RunOptions): ListedPlay[] {
  const warn = (text: string, position?: Position) => sourceWarnings.emit('warning', text, position);
  const plays = playbooks.flatMap((playbook) => playbook.plays);
  const run = new Run(inventory, options, () => {});
  checkTargets(plays, run, warn);
  return plays.map((play) => {
    const { name, pattern, hosts } = targetOf(play, run, new Map(), warn);
    const tasks = [...staticTasks(play.sections.flat(), playFrame(play, options))].flatMap(([task, outer]) => {
      const frame = enter(outer, task);
      if (!isChosen(frame, options)) return [];
      return { name: taskName(task, frame.roles[0], layered([])), tags: [...new Set(frame.tags.map(written))].sort() };
    });
    return { name, pattern, hosts, tasks };
  });
}
