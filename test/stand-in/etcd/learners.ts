import { log } from '../system/log.ts';
import { repeat } from '../system/wait.ts';

const STALL_LIMIT_MS = 5 * 60_000;

/** While this member leads, it promotes a learner that has caught up, alive or not, and evicts one that never does. */
export function manageLearners(etcd) {
  const firstSeen = new Map();
  repeat(1000, async () => {
    const { leader, header } = await etcd.status();
    if (leader !== header.member_id) return;
    for (const { ID, name = '' } of (await etcd.members()).filter((member) => member.isLearner)) {
      if (!firstSeen.has(ID)) firstSeen.set(ID, Date.now());
      if (Date.now() - firstSeen.get(ID) > STALL_LIMIT_MS) {
        await etcd.remove(ID);
        log.warning(`Removed learner ${name} from etcd cluster`);
      } else if (name) {
        await etcd.promote(ID);
        log.info(`Promoted learner ${name}`);
      }
    }
  });
}
