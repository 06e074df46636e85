import type { Backup } from '../../cluster/backup/archive.ts';
import { orNothing } from '../../cluster/errors.ts';
import { secretsIn } from '../../cluster/files/config.ts';
import { passwordOf } from '../../cluster/files/join.ts';
import type { LocalVolume, Reach } from '../../cluster/machine.ts';
import type { Refusal } from '../../cluster/model.ts';
import { describePlan, describeRefusals, warningsFor } from '../../cluster/plan/describe.ts';
import { settledAs } from '../../cluster/plan/first-api.ts';
import type { Operation } from '../../cluster/plan/request.ts';
import { hasWork, isForecast, type Plan } from '../../cluster/plan/verdict.ts';
import { isCommit, isPinned, versionOf } from '../../cluster/release.ts';
import { versionInChannel } from '../../cluster/remote/endpoints.ts';
import type { ClusterSettings } from '../../cluster/settings.ts';
import { isRival, isServer, namesOf } from '../../cluster/view.ts';
import { InputError, RefusedError, TaskError } from '../../source/errors.ts';
import type { Outcome, ShellModule, TaskContext } from '../module.ts';
import { type Asking, assess } from './context/assess.ts';
import { commandsFor } from './context/commands.ts';
import { settingsWithFacts } from './context/facts.ts';
import { clusterGroup } from './context/group.ts';
import { guardLock, lockedByAnother } from './context/lock.ts';
import { planResult } from './context/plan-result.ts';
import { reachFrom } from './context/reach.ts';
import { checkRegistration } from './context/registration.ts';
import { ClusterRun, plannedRun } from './context/run.ts';
import { scratchFolder } from './context/workspace.ts';
import { guardKubeconfigFile } from './kubeconfig.ts';

const outcomes = new WeakMap<ClusterRun, Outcome>();
/** The cluster that each batch has locked last. Hosts that stand alone are taken in turn. */
const lockedBatches = new WeakMap<object, string>();
/** Known by their command lines, which outlast a batch and a play. */
const runsThatWrote = new WeakSet<object>();

/** Observes, plans, guards and locks. It changes nothing: the roles carry out the lists of hosts that it returns. */
export const k3sPlan: ShellModule<{ operation?: Operation }, Outcome> = {
  once: true,
  async probe({ operation }, task) {
    if (operation) return makePlan(await askingFor(operation, task), task, undefined);
    const earlier = plannedRun(task);
    if (!earlier) throw new InputError('k3s_plan needs an operation.', { position: task.position });
    if (isForecast(earlier.plan) && !task.check) return makePlan(askingAgain(earlier), task, earlier.plan);
    return { result: outcomes.get(earlier)?.result ?? {}, skip: 'The plan stands.' };
  },
  decide: (_, outcome) => ({ ...outcome, steps: [] }),
};

async function askingFor(operation: Operation, task: TaskContext): Promise<Asking> {
  const group = clusterGroup(task);
  const commands = commandsFor(task, operation, group);
  if ((operation === 'shrink' || operation === 'replace') && task.play.invocation.limit === undefined) {
    const remedy = `Name them:\n${commands.shipped(operation, ['HOST'])}`;
    throw new RefusedError(`To ${operation}, Baton needs --limit to say which hosts.`, { remedy });
  }
  const settings = await settingsWithFacts(task, group);
  const backup = operation === 'restore' ? await openBackup(settings.backup, task) : undefined;
  return { operation, settings, commands, reach: reachFrom(task, settings), backup };
}

function askingAgain({
  request,
  reach,
  plan: {
    firstApi: [server],
  },
}: ClusterRun): Asking {
  const newApi = server !== undefined && server.state !== 'member';
  const hosts = request.settings.hosts.map((host) => (host.name === server?.name ? settledAs(server) : host));
  return { ...request, settings: { ...request.settings, hosts }, reach, backup: undefined, newApi };
}

async function openBackup(path: string, task: TaskContext): Promise<Backup> {
  const { readArchive } = await import('../../cluster/backup/archive.ts');
  const backup = await readArchive(path, await scratchFolder(task));
  for (const secret of [passwordOf(backup.token), backup.agentToken ?? [], ...secretsIn(backup.config)].flat())
    task.keepSecret(secret);
  return backup;
}

/** `earlier` is the plan that had servers started, after which this one is made. */
async function makePlan(asking: Asking, task: TaskContext, earlier: Plan | undefined): Promise<Outcome> {
  const { reach, settings } = asking;
  const refuse = (refusals: Refusal[]) => {
    const { cause, remedy } = describeRefusals(refusals);
    // Exit code 3 promises that nothing has changed.
    return runsThatWrote.has(task.play.invocation)
      ? new TaskError(cause, { remedy })
      : new RefusedError(cause, { remedy });
  };
  const locked = lockedBatches.get(task.play.batch) === settings.name;
  const assessment = await assess(asking, task);
  const { view, verdict } = assessment;
  if ('refusals' in verdict) {
    // What looks like a fault may be another run's work in progress.
    const busy = locked ? undefined : await lockedByAnother(reach, view);
    throw refuse(busy ? [busy] : verdict.refusals);
  }
  const { plan } = verdict;
  if (hasWork(plan) && !task.check && !locked) {
    const busy = await guardLock(reach, view, task);
    if (busy) throw refuse([busy]);
    lockedBatches.set(task.play.batch, settings.name);
    return makePlan(asking, task, earlier);
  }

  const show = describePlan(view, plan, await volumesAtStake(plan, reach));
  const obstacle =
    (await guardKubeconfigFile(settings, plan)) ??
    // A new cluster's agents wait for the address instead.
    (earlier?.found.length ? undefined : await checkRegistration(plan, settings, reach)) ??
    (earlier?.destroys ? undefined : await guardConfirmed(plan, show, settings, task));
  if (obstacle) throw refuse([obstacle]);

  if (locked) runsThatWrote.add(task.play.invocation);
  for (const warning of warningsFor(plan)) task.warn(warning);
  const outcome = {
    show,
    result: planResult(
      plan,
      assessment.request,
      asking.backup?.version ?? (await unpinnedVersion(plan, task)),
      earlier,
    ),
  };
  outcomes.set(new ClusterRun(task, reach, assessment, plan), outcome);
  return outcome;
}

async function volumesAtStake({ view, wipe, evict, leave }: Plan, reach: Reach): Promise<LocalVolume[]> {
  const server = view.hosts.find((host) => isServer(host) && host.health?.apiReady);
  if (!server?.facts || wipe.length + evict.length + leave.length === 0) return [];
  return (await orNothing(reach(server.name).kubernetes(server.facts).localVolumes())) ?? [];
}

function describeLoss({ ends, wipe, reset, restore, migrate, evict }: Plan): string {
  if (migrate.length > 0)
    return `This moves the cluster's data on ${namesOf(migrate).join(', ')} from SQLite to etcd, for good.`;
  if (restore.length > 0) return "This replaces the cluster's data with the backup's.";
  if (ends) return `This ends the cluster on ${namesOf(wipe).join(', ')}.`;
  if (reset.length > 0)
    return `This resets the cluster to what ${namesOf(reset).join(', ')} holds. -e k3s_handoff=HOST picks another server.`;
  return `This discards the cluster data on ${namesOf([...wipe.filter(isRival), ...evict]).join(', ')}.`;
}

async function guardConfirmed(plan: Plan, text: string, { confirmed }: ClusterSettings, task: TaskContext) {
  const word = plan.migrate.length > 0 ? 'migrate' : plan.destroys && 'destroy';
  if (!word || confirmed === word) return undefined;
  const cause = describeLoss(plan);
  if (task.check) return void task.warn(`${cause} A real run asks first, unless it has -e k3s_confirm=${word}.`);
  const answer = await task.play.ask(`${text}\n${cause} Type "${word}" to go on: `);
  if (answer?.trim() === word) return undefined;
  return { cause, remedy: `If that is what you want, add -e k3s_confirm=${word} to the command.` };
}

/** What a host gets if no version is pinned: what the cluster runs, so that a channel never upgrades it. */
async function unpinnedVersion({ found, stage, view }: Plan, task: TaskContext): Promise<string | undefined> {
  const [founder] = [...found, ...stage];
  const running = found.length > 0 ? undefined : versionOf(view);
  if (running || !founder) return running;
  const { release, binary, channelsUrl } = founder.settings;
  if (binary || isCommit(release)) return undefined;
  if (isPinned(release)) return release;
  if (channelsUrl === undefined) {
    throw new InputError('This distribution has no release channels.', {
      remedy: 'Set k3s_release_version to an exact version, or k3s_binary to a file.',
    });
  }
  // Every host has answered by now, and this shell has the play's `environment`, where a proxy would be set.
  return versionInChannel(task.shell, channelsUrl, release);
}
