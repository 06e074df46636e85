import { secretsIn } from '../../cluster/files/config.ts';
import { passwordOf } from '../../cluster/files/join.ts';
import { registrationAnswers } from '../../cluster/guards/founding.ts';
import type { ClusterSettings, Refusal } from '../../cluster/model.ts';
import { factsIn, observe, orNothing } from '../../cluster/observe/cluster.ts';
import { describePlan, describeRefusals, warningsFor } from '../../cluster/plan/describe.ts';
import { type Plan, planFor } from '../../cluster/plan/plan.ts';
import { registrationUrl } from '../../cluster/plan/pointers.ts';
import type { Operation, Request } from '../../cluster/plan/request.ts';
import { isPinned, versionOf } from '../../cluster/release.ts';
import { caAt, versionInChannel } from '../../cluster/remote/endpoints.ts';
import { namesOf, viewOf } from '../../cluster/view.ts';
import { InputError, RefusedError, TaskError } from '../../source/errors.ts';
import type { Outcome, ShellModule, TaskContext } from '../module.ts';
import { commandsFor } from './context/commands.ts';
import { settingsWithFacts } from './context/facts.ts';
import { clusterGroup } from './context/group.ts';
import { planResult } from './context/plan-result.ts';
import { ClusterRun, keepSecretsOf, plannedRun } from './context/run.ts';
import { wantedFiles } from './context/wanted-files.ts';
import { guardKubeconfigFile } from './kubeconfig.ts';

interface Args {
  operation?: Operation;
}

const outcomes = new WeakMap<ClusterRun, Outcome>();

/** Observes, plans and guards. It changes nothing: the roles carry out the lists of hosts that it returns. */
export const k3sPlan: ShellModule<Args, Outcome> = {
  once: true,
  async probe({ operation }, task) {
    if (operation) return makePlan(operation, task, undefined);
    const earlier = plannedRun(task);
    if (!earlier) throw new InputError('k3s_plan needs an operation.', { position: task.position });
    if (earlier.plan.start.length > 0 && !task.check) return makePlan(earlier.request.operation, task, earlier);
    return { result: outcomes.get(earlier)?.result ?? {}, skip: 'The plan stands.' };
  },
  decide: (_, outcome) => ({ ...outcome, steps: [] }),
};

async function makePlan(operation: Operation, task: TaskContext, earlier: ClusterRun | undefined): Promise<Outcome> {
  const group = clusterGroup(task);
  const commands = commandsFor(task, operation, group);
  const refuse = (refusals: Refusal[]) => {
    const { cause, remedy } = describeRefusals(refusals);
    // Exit code 3 promises that nothing has changed, and servers have been started since the first plan.
    return earlier ? new TaskError(cause, { remedy }) : new RefusedError(cause, { remedy });
  };
  if ((operation === 'shrink' || operation === 'replace') && task.play.invocation.limit === undefined) {
    const remedy = `Name them:\n${commands.shipped(operation, ['HOST'])}`;
    throw refuse([{ cause: `To ${operation}, Baton needs --limit to say which hosts.`, remedy }]);
  }

  task.progress(`reading ${group.hosts.length} host(s)`);
  const asked = earlier?.settings ?? (await settingsWithFacts(task, group));
  keepSettingsSecret(asked, task);
  const distrusted = new Set(
    asked.hosts.flatMap(({ name, inLimit }) => (operation === 'replace' && inLimit ? name : [])),
  );
  const observation = await observe(task.play.rootShell, asked, { distrusted });
  keepSecretsOf(observation, task);
  // A host that dropped out earlier has missed the play's other tasks, so it is not changed even if it answers now.
  const missed = task.play.unreachableHosts.filter((name) => factsIn(observation.hosts.get(name)));
  const hosts = asked.hosts.map((host) => (missed.includes(host.name) ? { ...host, inLimit: false } : host));
  const settings = { ...asked, hosts };

  const view = viewOf(settings, observation, distrusted);
  const request = { operation, settings, commands, files: await wantedFiles(view, settings), now: Date.now() };
  const verdict = planFor(view, request);
  if ('refusals' in verdict) throw refuse(verdict.refusals);
  const { plan } = verdict;
  const show = describePlan(view, plan);
  const obstacle =
    (await guardKubeconfigFile(settings, plan)) ??
    (await guardRegistration(plan, settings, task)) ??
    (earlier?.plan.destroys ? undefined : await guardConfirmed(plan, show, request, task));
  if (obstacle) throw refuse([obstacle]);

  for (const warning of warningsFor(plan)) task.warn(warning);
  const outcome = { show, result: planResult(plan, settings, await unpinnedVersion(plan, task)) };
  outcomes.set(new ClusterRun(task, request, plan, observation, distrusted), outcome);
  return outcome;
}

function keepSettingsSecret({ token, hosts }: ClusterSettings, task: TaskContext): void {
  if (token) task.keepSecret(passwordOf(token));
  for (const { serverConfig, agentConfig } of hosts) {
    for (const secret of [...secretsIn(serverConfig), ...secretsIn(agentConfig)]) task.keepSecret(secret);
  }
}

async function guardRegistration({ found: [founder] }: Plan, settings: ClusterSettings, task: TaskContext) {
  if (!founder || !settings.registrationAddress) return undefined;
  const url = registrationUrl(settings.registrationAddress, founder);
  const ca = await orNothing(caAt(task.play.rootShell(founder.name), url));
  return ca === undefined || ca === founder.facts?.data.ca ? undefined : registrationAnswers(url);
}

async function guardConfirmed(plan: Plan, text: string, { settings }: Request, task: TaskContext) {
  if (!plan.destroys || settings.confirmed) return undefined;
  const doomed = namesOf(plan.ends ? plan.wipe : plan.evict).join(', ');
  const cause = plan.ends ? `This ends the cluster on ${doomed}.` : `This discards the cluster data on ${doomed}.`;
  const remedy = 'If that is what you want, add -e k3s_confirm=destroy to the command.';
  if (task.check) return void task.warn(`${cause} A real run asks first, unless it has -e k3s_confirm=destroy.`);
  const answer = await task.play.ask(`${text}\n${cause} Type "destroy" to go on: `);
  return answer?.trim() === 'destroy' ? undefined : { cause, remedy };
}

/** What a host gets if no version is pinned: what the cluster runs, so that a channel never upgrades it. */
async function unpinnedVersion({ found: [founder], view }: Plan, task: TaskContext): Promise<string | undefined> {
  if (!founder) return versionOf(view);
  const { release, binary, channelsUrl } = founder.settings;
  if (binary) return undefined;
  if (isPinned(release)) return release;
  if (channelsUrl === undefined) {
    throw new InputError('This distribution has no release channels.', {
      remedy: 'Set k3s_release_version to an exact version, or k3s_binary to a file.',
    });
  }
  // Every host has answered by now, and this shell has the play's `environment`, where a proxy would be set.
  return versionInChannel(task.shell, channelsUrl, release);
}
