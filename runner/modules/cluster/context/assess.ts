import { withAdopted } from '../../../cluster/adoption.ts';
import type { Backup } from '../../../cluster/backup/archive.ts';
import { secretsIn } from '../../../cluster/files/config.ts';
import { passwordOf } from '../../../cluster/files/join.ts';
import type { Reach } from '../../../cluster/machine.ts';
import type { ClusterView, Observation } from '../../../cluster/model.ts';
import { factsIn, observe } from '../../../cluster/observe.ts';
import { planFor } from '../../../cluster/plan/plan.ts';
import {
  type Commands,
  discardsRivals,
  intentOf,
  type Operation,
  type Request,
} from '../../../cluster/plan/request.ts';
import type { Verdict } from '../../../cluster/plan/verdict.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import { survey } from '../../../cluster/survey.ts';
import { viewOf } from '../../../cluster/view.ts';
import type { TaskContext } from '../../module.ts';
import { wantedFiles } from './wanted-files.ts';

export interface Asking {
  operation: Operation;
  settings: ClusterSettings;
  commands: Commands;
  reach: Reach;
  backup?: Backup | undefined;
  newApi?: boolean | undefined;
}

export interface Assessment {
  observation: Observation;
  distrusted: ReadonlySet<string>;
  view: ClusterView;
  request: Request;
  verdict: Verdict;
}

export function keepSecretsOf({ token, hosts }: ClusterSettings, observation: Observation, task: TaskContext): void {
  const facts = Array.from(observation.hosts.values(), factsIn);
  const tokens = [token, ...facts.flatMap((each) => [each?.data.token, each?.files.token, each?.agentToken])];
  const configs = [
    ...hosts.flatMap((host) => [host.serverConfig, host.agentConfig]),
    ...facts.map((each) => each?.config ?? {}),
  ];
  for (const secret of new Set([
    ...tokens.flatMap((each) => (each ? passwordOf(each) : [])),
    ...configs.flatMap(secretsIn),
  ])) {
    task.keepSecret(secret);
  }
}

/** Observes and plans, and writes nothing. */
export async function assess(
  { operation, settings: asked, commands, reach, backup, newApi }: Asking,
  task: TaskContext,
): Promise<Assessment> {
  task.progress(`reading ${asked.hosts.length} host(s)`);
  const distrusted = new Set(
    asked.hosts.flatMap(({ name, inLimit }) => (discardsRivals(operation) && inLimit ? name : [])),
  );
  const observation = await observe(reach, asked, { distrusted });
  keepSecretsOf(asked, observation, task);
  // A host that dropped out earlier has missed the play's other tasks, so it is not changed even if it answers now.
  const missed = task.play.unreachableHosts.filter((name) => factsIn(observation.hosts.get(name)));
  const hosts = asked.hosts.map((host) => (missed.includes(host.name) ? { ...host, inLimit: false } : host));
  const settings = withAdopted({ ...asked, hosts }, observation, distrusted, backup?.config);

  const view = viewOf(settings, observation, distrusted);
  const [files, surveyed] = await Promise.all([
    wantedFiles(view, settings),
    survey(reach, view, intentOf(operation, view)),
  ]);
  const request = { operation, settings, commands, files, survey: surveyed, backup, newApi, now: Date.now() };
  return { observation, distrusted, view, request, verdict: planFor(view, request) };
}
