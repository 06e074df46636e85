import type { listPlays } from '../engine/list.ts';
import { printable } from './text.ts';

/** `--list-hosts`, `--list-tasks` and `--list-tags`, in Ansible's form. */
export function listingLines(
  plays: ReturnType<typeof listPlays>,
  wanted: { listHosts?: boolean; listTasks?: boolean; listTags?: boolean },
): string[] {
  const lines = plays.flatMap(({ name, pattern, hosts, tasks }, index) => [
    ...(index > 0 ? [''] : []),
    `play #${index + 1} (${pattern}): ${name}`,
    ...(wanted.listHosts ? [`  hosts (${hosts.length}):`, ...hosts.map((host) => `    ${host}`)] : []),
    ...(wanted.listTasks
      ? ['  tasks:', ...tasks.map((task) => `    ${task.name}\tTAGS: [${task.tags.join(', ')}]`)]
      : []),
    ...(wanted.listTags ? [`  TASK TAGS: [${[...new Set(tasks.flatMap(({ tags }) => tags))].sort().join(', ')}]`] : []),
  ]);
  return lines.map(printable);
}
