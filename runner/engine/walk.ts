import type { Block, Node, RoleUse, Task } from '../playbook/tree.ts';
import type { Raw } from '../source/value.ts';
import { resolve } from '../template/index.ts';
import { heedFailureLimit } from './failures.ts';
import { runForHosts } from './for-hosts.ts';
import { enter, enterRole, isChosen } from './frame.ts';
import { settleNotifications } from './handlers.ts';
import { runInclude } from './include.ts';
import { includeVarsAct } from './include-vars.ts';
import { runMeta } from './meta.ts';
import { moduleAct, moduleOf, undecidedAct } from './module-act.ts';
import { scopeOf } from './scope.ts';
import { entryOf, type Place } from './state.ts';
import { runTask } from './task.ts';

/** All these hosts finish a task before any starts the next. */
export async function runNodes(nodes: readonly Node[], hosts: readonly string[], place: Place): Promise<void> {
  for (const node of nodes) {
    const active = place.roster.active(hosts);
    if (active.length === 0 || place.run.stopped) return;
    if (node.kind === 'block') await runBlock(node, active, place);
    else if (node.kind === 'role') await runRole(node, active, place);
    else await dispatch(node, active, place);
    if (place.rescue === 'none') heedFailureLimit(place);
  }
}

async function dispatch(task: Task, hosts: readonly string[], outer: Place): Promise<void> {
  const place = { ...outer, frame: enter(outer.frame, task) };
  const evaluate = (tags: Raw) => resolve(tags, scopeOf(place, hosts[0] as string, task.position));
  if (!isChosen(place.frame, place.run.options, evaluate)) return;
  switch (task.kind) {
    case 'module': {
      const module = await moduleOf(task);
      return runTask(task, hosts, place, moduleAct(task, module, place), { once: module.once });
    }
    case 'undecided':
      return runTask(task, hosts, place, undecidedAct(task, place));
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
  if (block.always.length > 0)
    await roster.despiteFailures(hosts, place.rescue, () => runNodes(block.always, hosts, place));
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
  for (const host of due) place.roster.resting.delete(host);
}

/** Handlers run in the order they were written. One that an earlier one notifies runs too; any other, at the next flush. */
export async function flushHandlers(hosts: readonly string[], place: Place): Promise<void> {
  const { batch, roster, run } = place;
  if (roster.notifications.size === 0 && roster.notified.size === 0) return;
  for (const [handler, frame] of batch.handlers.frames) {
    settleNotifications(place);
    const notified = roster.notified.get(handler);
    if (!notified || run.stopped) continue;
    const due = roster.active(hosts).filter((host) => notified.delete(host));
    if (notified.size === 0) roster.notified.delete(handler);
    await runNodes([handler], due, { ...place, frame });
  }
}
