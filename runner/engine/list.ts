import type { Inventory } from '../inventory/inventory.ts';
import { layered } from '../playbook/layers.ts';
import type { Playbook } from '../playbook/tree.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { staticTasks } from './announce.ts';
import { enter, playFrame } from './frame.ts';
import type { RunOptions } from './options.ts';
import { isSelected } from './tags.ts';
import { targetsOf } from './targets.ts';
import { taskName } from './task.ts';

interface ListedPlay {
  name: string;
  pattern: string;
  hosts: string[];
  tasks: { name: string; tags: string[] }[];
}

/** What would run, as far as can be told without running: an include is one task, and a rescue is left out. */
export function listPlays(playbooks: readonly Playbook[], inventory: Inventory, options: RunOptions): ListedPlay[] {
  const targets = targetsOf(playbooks, inventory, options, (text, at) => sourceWarnings.emit('warning', text, at));
  return targets.map(({ play, name, pattern, hosts }) => {
    const tasks = [...staticTasks(play.sections.flat(), playFrame(play))].flatMap(([task, outer]) => {
      const frame = enter(outer, task);
      if (!isSelected(frame, options)) return [];
      return { name: taskName(task, frame.roles[0]?.name, layered([])), tags: [...new Set(frame.tags)].sort() };
    });
    return { name, pattern, hosts, tasks };
  });
}
