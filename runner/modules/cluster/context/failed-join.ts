import { isAbandoned } from '../../../cluster/guards/quorum.ts';
import { holdsDatastore } from '../../../cluster/identity.ts';
import type { HostView } from '../../../cluster/model.ts';
import { hasDatastore } from '../../../cluster/split-roles.ts';
import type { TaskContext } from '../../module.ts';
import { factsOf, runOf } from './run.ts';

/** A joiner with a log of its own may be promoted at any moment, and the quorum then needs it. */
const mayCount = ({ facts, member }: HostView) => Boolean(facts?.data.wal) && !(member && isAbandoned(member));

/** Left running, a server that cannot join blocks every other join. Says what was done about it, if anything. */
export async function clearFailedJoin(task: TaskContext): Promise<string | undefined> {
  const run = runOf(task);
  const before = await run.look(task);
  const { host } = before;
  if (
    !hasDatastore(host) ||
    run.isIn('found', host.name) ||
    !before.view.live ||
    mayCount(host) ||
    (holdsDatastore(factsOf(host).data) && !factsOf(host).data.wal)
  )
    return undefined;

  const machine = run.reach(host.name);
  await machine.systemctl('stop');
  const after = await run.look(task);
  if (mayCount(after.host)) return void (await machine.systemctl('start'));
  const learner = after.host.member;
  if (learner?.learner) await run.etcd(run.gateway(after, hasDatastore)).removeMember(learner.id, false);
  await machine.systemctl('disable');
  return `${host.name} has been stopped${learner ? ' and its etcd learner removed' : ''}, so the cluster is as it was.`;
}
