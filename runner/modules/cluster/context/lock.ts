import { hostname, userInfo } from 'node:os';
import { orNothing } from '../../../cluster/errors.ts';
import type { Machine, Reach, RunLock } from '../../../cluster/machine.ts';
import type { ClusterView, Refusal } from '../../../cluster/model.ts';
import { isServer, namesOf } from '../../../cluster/view.ts';
import { TaskError } from '../../../source/errors.ts';
import type { TaskContext } from '../../module.ts';

const HEARTBEAT_MILLISECONDS = 10_000;

const held = new WeakMap<object, { owner: string; locks: Map<string, RunLock> }>();

/** In name order, so that of two runs the same one wins on every server. */
function serversToLock({ hosts }: ClusterView): string[] {
  const read = hosts.filter(({ facts }) => facts);
  const servers = read.filter((host) => isServer(host) || host.wantedRole === 'server');
  // Agents whose servers are gone can still be wiped.
  return namesOf(servers.length > 0 ? servers : read).sort();
}

const busy = (server: string, holder: string): Refusal => ({
  cause: `Another run is changing this cluster. It holds the lock on ${server}: ${holder}.`,
  remedy: 'Wait until it ends. The lock of a run that has died is free within 30 s.',
});

export async function lockedByAnother(reach: Reach, view: ClusterView): Promise<Refusal | undefined> {
  const holders = serversToLock(view).map(async (server) => {
    const holder = await orNothing(reach(server).lockHolder());
    return holder === undefined ? undefined : busy(server, holder);
  });
  return (await Promise.all(holders)).find(Boolean);
}

/** One run at a time. The locks are held until the play's batch ends, and losing one stops the run. */
export async function guardLock(reach: Reach, view: ClusterView, task: TaskContext): Promise<Refusal | undefined> {
  const { playbook } = task.play.invocation;
  const who = `${userInfo().username}@${hostname()}, process ${process.pid}, ${playbook}, since ${new Date().toISOString()}`;
  const owner = who.replace(/\s+/g, ' ');
  const locks = new Map<string, RunLock>();
  held.set(task.play.batch, { owner, locks });
  const renew = async ([server, lock]: [string, RunLock]) => {
    if ((await orNothing(lock.renew())) || !locks.has(server)) return;
    const remedy = 'Run the same command again to finish.';
    task.play.stop(new TaskError(`The run lock on ${server} was lost, so the run has stopped.`, { remedy }));
  };
  const heartbeat = setInterval(() => [...locks].forEach(renew), HEARTBEAT_MILLISECONDS);
  task.play.atEnd(async () => {
    clearInterval(heartbeat);
    const all = [...locks.values()];
    locks.clear();
    await Promise.all(all.map((lock) => orNothing(lock.release())));
  });
  for (const server of serversToLock(view)) {
    const lock = await reach(server).lock(owner);
    if ('heldBy' in lock) return busy(server, lock.heldBy);
    locks.set(server, lock);
  }
  return undefined;
}

/** A reboot frees the host's lock, so it is taken again afterwards. Meanwhile the other servers' locks stand in. */
export async function acrossReboot(task: TaskContext, machine: Machine, reboot: () => Promise<void>): Promise<void> {
  const own = held.get(task.play.batch);
  const wasLocked = own?.locks.delete(task.host);
  await reboot();
  if (!own || !wasLocked) return;
  const lock = await machine.lock(own.owner);
  if ('heldBy' in lock) throw new TaskError(busy(task.host, lock.heldBy).cause);
  own.locks.set(task.host, lock);
}
