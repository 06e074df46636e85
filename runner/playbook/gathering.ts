import { markOrigin } from '../source/positions.ts';
import { fromJson, type Raw, type RawDict, Template } from '../source/value.ts';
import { toBoolean } from '../template/index.ts';
import { at } from './fields.ts';
import type { Site } from './site.ts';
import { readTask } from './tasks.ts';
import type { Task } from './tree.ts';

/** The task that a play starts with, unless it gathers no facts. */
export async function readGathering(play: RawDict, site: Site): Promise<Task | undefined> {
  const { gathering, gatherSubset, gatherTimeout } = site.play;
  const wanted = play.get('gather_facts') ?? gathering !== 'explicit';
  if (wanted === false || (typeof wanted === 'string' && !toBoolean(wanted))) return undefined;
  const configured = { gather_subset: gatherSubset, gather_timeout: gatherTimeout, fact_path: undefined };
  const options = Object.entries(configured)
    .map(([name, value]) => [name, play.get(name) ?? fromJson(value ?? null)] as const)
    .filter(([, value]) => value !== null);
  const task = new Map<string, Raw>()
    .set('name', 'Gathering Facts')
    .set('ansible.builtin.setup', new Map(options))
    .set('run_once', false)
    // A play that has tags gathers facts only if those are selected.
    .set('tags', site.tags.length > 0 ? [] : 'always');
  if (wanted instanceof Template) {
    task.set('vars', new Map([['_baton_gather', wanted]])).set('when', '_baton_gather | bool');
  }
  markOrigin(task, at(play));
  return (await readTask(task, site)) as Task;
}
