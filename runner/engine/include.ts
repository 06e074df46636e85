import { resolveArguments } from '../playbook/arguments.ts';
import { MAX_INCLUDE_DEPTH } from '../playbook/site.ts';
import type { Include, Node, Target } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { type Dict, toJson } from '../source/value.ts';
import { announceRoles } from './announce.ts';
import { enter, enterInclude, type Frame } from './frame.ts';
import { entryOf, type Place } from './state.ts';
import { runTask } from './task.ts';
import type { Act, Turn } from './turn.ts';
import { runNodes } from './walk.ts';

export interface Inclusion {
  target: Target;
  nodes: Node[];
  item: Dict | undefined;
}

export async function loadInclusion(task: Include, { place, scope, item }: Turn): Promise<Inclusion> {
  if (place.frame.includeDepth >= MAX_INCLUDE_DEPTH) {
    throw new InputError(`Includes are nested more than ${MAX_INCLUDE_DEPTH} deep.`, {
      remedy: 'Give a file that includes itself a condition that ends it, or use "until".',
    });
  }
  const target: Target = resolveArguments(task.args, scope);
  return { target, nodes: await task.load(target), item };
}

/** The frame of the included tasks, whose roles the play now knows of. */
export function open(task: Include, { nodes, item }: Inclusion, { run, batch, frame }: Place): Frame {
  const included = enterInclude(frame, task, item);
  const inside = task.apply ? enter(included, task.apply) : included;
  announceRoles(batch, nodes, inside, task.action === 'include_tasks' && !run.options.privateRoleVars);
  return inside;
}

/** Hosts that include the same thing for the same item go through it together. */
export async function runInclude(task: Include, hosts: readonly string[], outer: Place): Promise<void> {
  const chosen = new Map<string, [index: number, inclusion: Inclusion][]>();
  const act: Act = async (turn, _loop, index) => {
    const inclusion = await loadInclusion(task, turn);
    entryOf(chosen, turn.host, () => []).push([index, inclusion]);
    const included = inclusion.target.file ?? inclusion.target.name;
    return { steps: [], included, result: { include: included } };
  };
  await runTask(task, hosts, { ...outer, frame: enter(outer.frame, task) }, act);

  const groups = new Map<string, { index: number; inclusion: Inclusion; hosts: string[] }>();
  for (const host of hosts) {
    const inclusions = chosen.get(host) ?? [];
    // The recap counts each thing included, where it counts any other loop once.
    if (inclusions.length > 1) outer.run.tally(host).ok += inclusions.length - 1;
    for (const [index, inclusion] of inclusions) {
      const key = JSON.stringify([index, inclusion.target, toJson(inclusion.item ?? null)]);
      entryOf(groups, key, () => ({ index, inclusion, hosts: [] })).hosts.push(host);
    }
  }
  for (const group of [...groups.values()].sort((a, b) => a.index - b.index)) {
    await runNodes(group.inclusion.nodes, group.hosts, { ...outer, frame: open(task, group.inclusion, outer) });
  }
}
