import { catalogue } from '../modules/catalogue.ts';
import type { Block, ModuleTask, Node, RoleUse, Task } from '../playbook/tree.ts';
import { runForHosts } from './for-hosts.ts';
import { enter, enterRole } from './frame.ts';
import { runInclude } from './include.ts';
import { includeVarsAct } from './include-vars.ts';
import { runMeta } from './meta.ts';
import { moduleAct } from './module-act.ts';
import { entryOf, type Place } from './state.ts';
import { isSelected } from './tags.ts';
import { runTask } from './task.ts';

/** The linear strategy: all hosts finish a task before any starts the next. */
export async function runNodes(nodes: readonly Node[], hosts: readonly string[], place: Place): Promise<void> {
  for (const node of nodes) {
    const active = place.roster.active(hosts);
    if (active.length === 0 || place.run.stopped) return;
    if (node.kind === 'block') await runBlock(node, active, place);
    else if (node.kind === 'role') await runRole(node, active, place);
    else await dispatch(node, active, place);
  }
}

async function dispatch(task: Task, hosts: readonly string[], outer: Place): Promise<void> {
  const place = { ...outer, frame: enter(outer.frame, task) };
  if (!isSelected(place.frame, place.run.options)) return;
  switch (task.kind) {
    case 'module':
      return runModule(task, hosts, place);
    case 'vars':
      return runTask(task, hosts, place, includeVarsAct(task));
    case 'unrunnable':
      return runTask(task, hosts, place, () => Promise.reject(task.error));
    case 'meta':
      return runMeta(task, hosts, outer);
    case 'include':
      return (task.forHosts === undefined ? runInclude : runForHosts)(task, hosts, outer);
  }
}

async function runModule(task: ModuleTask, hosts: readonly string[], place: Place): Promise<void> {
  const module = await (catalogue[task.action] as (typeof catalogue)[string])();
  await runTask(task, hosts, place, moduleAct(task, module, place.run), { once: module.once });
}

async function runBlock(block: Block, hosts: readonly string[], outer: Place): Promise<void> {
  const place = { ...outer, frame: enter(outer.frame, block) };
  const { run, roster } = place;
  await runNodes(block.tasks, hosts, block.rescue.length > 0 ? { ...place, rescue: 'inside' } : place);

  if (block.rescue.length > 0) {
    const failures = roster.revive(hosts);
    for (const [host, failure] of failures) {
      for (const [name, value] of failure) run.host(host).variables.set(name, value);
    }
    await runNodes(block.rescue, [...failures.keys()], place);
  }
  if (block.always.length > 0) {
    const failures = roster.revive(hosts);
    await runNodes(block.always, hosts, place);
    for (const [host, failure] of failures) roster.failed.set(host, failure);
  }
}

/** A role has run on a host once one of its tasks has, so a use that was skipped whole does not count. */
async function runRole(use: RoleUse, hosts: readonly string[], outer: Place): Promise<void> {
  const place = { ...outer, frame: enterRole(outer.frame, use) };
  const done = entryOf(place.batch.completed, use.identity, () => new Set());
  const due = use.allowDuplicates ? hosts : hosts.filter((host) => !done.has(host));
  const count = (host: string) => place.run.tallies.get(host)?.ok ?? 0;
  const before = due.map(count);
  await runNodes(use.role.tasks, due, place);
  for (const [index, host] of due.entries()) if (count(host) !== before[index]) done.add(host);
}

/** Handlers run in the order they were written. One may notify another, but none runs twice on a host in a flush. */
export async function flushHandlers(hosts: readonly string[], place: Place): Promise<void> {
  const { batch, roster, run } = place;
  const ran = new Map<Task, Set<string>>();
  for (let again = roster.notified.size > 0; again; ) {
    again = false;
    for (const [handler, frame] of batch.handlers) {
      const notified = roster.notified.get(handler);
      if (!notified || run.stopped) continue;
      const served = entryOf(ran, handler, () => new Set());
      const due = roster.active(hosts).filter((host) => notified.delete(host) && !served.has(host));
      for (const host of due) served.add(host);
      await runNodes([handler], due, { ...place, frame });
      again ||= due.length > 0;
    }
  }
}
