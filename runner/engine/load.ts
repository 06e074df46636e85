import { catalogue } from '../modules/catalogue.ts';
import { loadPlaybook, type PlaybookSource } from '../playbook/load.ts';
import type { Surroundings } from '../playbook/site.ts';
import type { Playbook } from '../playbook/tree.ts';
import type { RunEvent } from './events.ts';
import type { Configuration, RunOptions } from './options.ts';

/** Reads and checks all that can be known before a host is touched. Throws an InputError for the first fault. */
export async function loadPlaybooks(
  sources: readonly PlaybookSource[],
  options: Configuration & Pick<RunOptions, 'extraVars'>,
  emit: (event: RunEvent) => void,
): Promise<Playbook[]> {
  // A file is read once for each play or role that uses it, but is remarked on only once.
  const said = new Set<string>();
  const say: Surroundings['say'] = (type, text, position) => {
    const key = JSON.stringify(type === 'notice' ? text : [text, position]);
    if (!said.has(key)) emit({ type, text, position });
    said.add(key);
  };
  const playbooks: Playbook[] = [];
  for (const source of sources) playbooks.push(await loadPlaybook(source, { ...options, catalogue, say }));
  return playbooks;
}
