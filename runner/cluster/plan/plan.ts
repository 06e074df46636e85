import { doubtsAbout, guardTokenKnown } from '../guards/hosts.ts';
import { preflight } from '../guards/preflight.ts';
import { guardDatastoreSeen } from '../guards/split-roles.ts';
import type { ClusterView, Refusal } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { isRival, namesOf } from '../view.ts';
import { planAfterStart } from './changes.ts';
import { endsCluster, planEnd } from './ending.ts';
import { planFounding } from './founding.ts';
import { serverToMigrate } from './migration.ts';
import { recoveryOf } from './recovery.ts';
import { type Intent, intentOf, type Request } from './request.ts';
import { planMigration, planRecovery, planRestore } from './reseeding.ts';
import { planRest, restingFindings } from './rest.ts';
import { forecastStarted, guardQuorum, guardStartLimit, serversToStart, unlistedPeers } from './startup.ts';
import { needsRestart } from './upkeep.ts';
import { idle, judge, type Verdict } from './verdict.ts';

/** Pure: what to do to get from what was observed to what was asked, or why not. */
export function planFor(view: ClusterView, request: Request): Verdict {
  const intent = intentOf(request.operation, view);
  const doubts = doubtsAbout(view, intent, request);
  // The plan rests on the hosts being what they seem, so with doubts there is none to find fault with.
  const verdict = doubts.some(Boolean) ? { plan: idle(view, intent) } : planOperation(view, intent, request);
  const plan = 'plan' in verdict ? verdict.plan : idle(view, intent);
  const refusals = 'refusals' in verdict ? verdict.refusals.map((each) => pastRivals(each, view, request)) : [];
  const findings = preflight(view, intent, request, plan).map((each) =>
    each?.takesRun ? pastRivals(each, view, request) : each,
  );
  return judge(plan, [...doubts, ...refusals, ...findings]);
}

/** The command that a refusal names would be refused in turn, as long as there are two clusters. */
function pastRivals(refusal: Refusal, view: ClusterView, { operation, commands }: Request): Refusal {
  const rivals = namesOf(view.hosts.filter(isRival));
  if (rivals.length === 0 || operation !== 'replace') return refusal;
  const discard = commands.shipped('uninstall', rivals, { k3s_confirm: 'destroy' });
  return { cause: refusal.cause, remedy: `Only discard the other cluster for now, then run this again:\n${discard}` };
}

function planOperation(view: ClusterView, intent: Intent, request: Request): Verdict {
  const unseen = guardDatastoreSeen(view);
  if (unseen) return { refusals: [unseen] };
  if (request.backup) return planRestore(view, request.backup, request);
  if (endsCluster(view, intent)) return planEnd(view, intent);
  if (intent.resting.length > 0 && [intent.leaving, intent.joining, intent.keeping].flat().length === 0) {
    return judge({ ...idle(view, intent), ...planRest(intent, request) }, restingFindings(view, intent, request));
  }
  if (view.datastore === undefined) return planFounding(view, intent, request);
  // A rival is no member, so it can go while the cluster is down. What the cluster remembers of it goes later.
  if (!view.live && request.operation === 'uninstall' && intent.leaving.some(isRival)) {
    return { plan: { ...idle(view, intent), wipe: intent.leaving, destroys: true } };
  }

  if (request.operation === 'backup' || request.operation === 'kubeconfig') {
    return judge({ ...idle(view, intent), primary: primaryOf(view) }, [guardReadable(view, request)]);
  }
  const migrant = view.live ? serverToMigrate(view, intent, request) : undefined;
  if (migrant) return planMigration(view, migrant, request);

  // One that votes and needs a restart anyway waits for its turn, since these all start at once.
  const start = serversToStart(view, intent).filter(
    (host) => !(view.live && host.voting && needsRestart(host, request)),
  );
  const lost = guardQuorum(view, start, request);
  const recovery =
    lost && request.operation === 'recover' && unlistedPeers(view).length === 0 ? recoveryOf(view, request) : undefined;
  if (recovery) return planRecovery(view, recovery, request);
  const unstartable = lost ?? guardStartLimit(view, start, request);
  if (unstartable) return { refusals: [unstartable] };
  return planAfterStart(start.length > 0 || !view.live ? forecastStarted(view, start) : view, start, request);
}

export function guardReadable(view: ClusterView, { operation, commands }: Request): Refusal | undefined {
  if (operation === 'backup' && view.datastore === 'external') {
    return {
      cause: "The cluster's data is in an external datastore.",
      remedy: 'Back that up with its own tools, and keep the token.',
    };
  }
  if (view.live) return operation === 'backup' ? guardTokenKnown(view) : undefined;
  return { cause: 'The cluster does not answer.', remedy: `Start it first:\n${commands.shipped('extend')}` };
}
