import { guardLeaving } from '../../../cluster/guards/moment.ts';
import type { TaskContext } from '../../module.ts';
import { runOf, type Sight } from './run.ts';

/** Every step of a removal begins with this, so no tag or playbook can skip the guards. */
export function guardedLeaver(task: TaskContext): Promise<Sight> {
  const run = runOf(task);
  return run.guarded(task, ({ view, host }) => guardLeaving(view, host, run.plan, run.request));
}
