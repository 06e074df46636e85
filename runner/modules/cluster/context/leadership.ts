import type { HostView } from '../../../cluster/model.ts';
import { obstacleTo, waitFor } from '../../../cluster/wait.ts';
import type { TaskContext } from '../../module.ts';
import { runOf } from './run.ts';

/** Losing the leader stops all writes for an election; handing over first stops none. */
export function moveLeader(leader: HostView, heir: HostView, task: TaskContext): Promise<void> {
  const run = runOf(task);
  const etcd = run.etcd(leader);
  const move = async () => {
    if ((await etcd.status()).leaderId === leader.member?.id) await etcd.moveLeader(heir.member?.id ?? '');
  };
  return waitFor(`${heir.name} to lead etcd`, run.patience(task), () => obstacleTo(move()));
}
