import type { Backup } from '../backup/archive.ts';
import { holdsDatastore } from '../identity.ts';
import type { ClusterView, HostView } from '../model.ts';
import { planAfterStart } from './changes.ts';
import { forecastFounded } from './founding.ts';
import { forecastMigrated, guardMigration } from './migration.ts';
import { pinFor, takesAgentToken } from './pointers.ts';
import { forecastRecovered, guardRecovery, type Recovery } from './recovery.ts';
import { intentOf, type Request } from './request.ts';
import { forecastRestored, guardBackup, guardBackupVersion, restorationOf } from './restore.ts';
import { guardListed } from './startup.ts';
import { idle, judge, type Verdict } from './verdict.ts';

/* Operations that give one server other data. It is then started, and the plan is made again. */

export function planRecovery(view: ClusterView, recovery: Recovery, request: Request): Verdict {
  const unsafe = guardRecovery(view, recovery, request);
  if (unsafe) return { refusals: [unsafe] };
  const { survivor, setAside } = recovery;
  const verdict = planAfterStart(forecastRecovered(view, recovery), [survivor], request);
  return 'plan' in verdict ? { plan: { ...verdict.plan, setAside, reset: [survivor], destroys: true } } : verdict;
}

export function planRestore(view: ClusterView, backup: Backup, request: Request): Verdict {
  const restoration = restorationOf(view, request);
  if (!restoration) return { refusals: [{ cause: 'No server answers to restore on.', remedy: 'Make one reachable.' }] };
  const { survivor, setAside } = restoration;
  const unsafe = [
    guardListed(view) ?? guardRecovery(view, restoration, request),
    guardBackup(view, backup, request),
    guardBackupVersion(survivor, backup, survivor.state === 'member'),
  ];
  if (unsafe.some(Boolean)) return judge(idle(view, intentOf('backup', view)), unsafe);

  const etcd = backup.datastore === 'etcd';
  const agentToken = Boolean(backup.agentToken) && takesAgentToken(survivor);
  const pointer = { primary: etcd ? { since: request.now } : undefined, nodeIp: pinFor(survivor, etcd), agentToken };
  const restored = forecastRestored(forecastFounded(view, survivor, pointer), restoration, backup);
  const verdict = planAfterStart(restored, [survivor], request);
  if ('refusals' in verdict) return verdict;
  verdict.plan.pointers.joining.set(survivor.name, pointer);
  const destroys = view.hosts.some(({ facts }) => facts && holdsDatastore(facts.data));
  return { plan: { ...verdict.plan, setAside, restore: [survivor], destroys } };
}

export function planMigration(view: ClusterView, server: HostView, request: Request): Verdict {
  const unable = guardMigration(server, request);
  if (unable) return { refusals: [unable] };
  const verdict = planAfterStart(forecastMigrated(view, server, request.now), [server], request);
  return 'plan' in verdict ? { plan: { ...verdict.plan, migrate: [server] } } : verdict;
}
