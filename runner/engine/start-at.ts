import { written } from '../playbook/fields.ts';
import type { Node, Play, Task } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import { staticTasks } from './announce.ts';
import { enter, isChosen, playFrame } from './frame.ts';
import type { RunOptions } from './options.ts';
import { withRole } from './task.ts';

/** A play, with those of its tasks that are to run. */
interface Stint {
  play: Play;
  sections: Node[][];
}

/** What is left of the nodes from that task on, if it is among them. */
function from(first: Task, nodes: readonly Node[]): Node[] | undefined {
  for (const [index, node] of nodes.entries()) {
    const rest = node === first ? node : restOf(node, first);
    if (rest) return [rest, ...nodes.slice(index + 1)];
  }
  return undefined;
}

function restOf(node: Node, first: Task): Node | undefined {
  if (node.kind === 'role') {
    const tasks = from(first, node.role.tasks);
    return tasks && { ...node, role: { ...node.role, tasks } };
  }
  if (node.kind !== 'block') return undefined;
  const tasks = from(first, node.tasks);
  if (tasks) return { ...node, tasks };
  const always = from(first, node.always);
  return always && { ...node, tasks: [], always };
}

/** All of every play, or with `--start-at-task` what is left from that task on. */
export async function stintsOf(plays: readonly Play[], options: RunOptions): Promise<Stint[]> {
  const stints = plays.map((play) => ({ play, sections: play.sections }));
  const wanted = options.startAtTask;
  if (wanted === undefined) return stints;
  const fits = (await import('picomatch')).default(wanted.replace(/[(){}|!+@]/g, '\\$&'), { bash: true, dot: true });
  const seen: string[] = [];
  for (const [index, play] of plays.entries()) {
    for (const [task, frame] of staticTasks(play.sections.flat(), playFrame(play, options))) {
      if (!isChosen(enter(frame, task), options)) continue;
      const own = written(task.name ?? task.called);
      seen.push(own);
      if (![own, withRole(own, frame.roles[0])].some((name) => name === wanted || fits(name))) continue;
      const rests = play.sections.map((section) => from(task, section));
      const start = rests.findIndex(Boolean);
      return [{ play, sections: [rests[start] ?? [], ...play.sections.slice(start + 1)] }, ...stints.slice(index + 1)];
    }
  }
  throw new InputError(`--start-at-task "${wanted}" matches no task.`, {
    remedy: didYouMean(wanted, seen) ?? 'Choose one from --list-tasks. A task inside an include cannot be the first.',
  });
}
