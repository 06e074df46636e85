import type { Etcd, Kubernetes, Reach } from '../../../cluster/machine.ts';
import type { ClusterView, HostFacts, HostView, Observation, Refusal } from '../../../cluster/model.ts';
import { observe } from '../../../cluster/observe.ts';
import type { Request } from '../../../cluster/plan/request.ts';
import { joinsIn, type Phases, type Plan } from '../../../cluster/plan/verdict.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import { hasApi } from '../../../cluster/split-roles.ts';
import { isServer, namesOf, viewOf } from '../../../cluster/view.ts';
import { type Patience, waitFor } from '../../../cluster/wait.ts';
import { TaskError, UnreachableError } from '../../../source/errors.ts';
import type { TaskContext } from '../../module.ts';
import { type Assessment, keepSecretsOf } from './assess.ts';

/** A cluster needs a moment to settle after each change, so a guard that fails is asked again for this long. */
const SETTLING_SECONDS = 30;

const runs = new WeakMap<object, ClusterRun>();

export const plannedRun = (task: TaskContext) => runs.get(task.play.batch);

export function runOf(task: TaskContext): ClusterRun {
  const run = plannedRun(task);
  if (run) return run;
  throw new TaskError('This module acts only on a plan that k3s_plan has made and guarded in the same play.', {
    remedy: 'Use one of the k3s roles, and select all of its tasks.',
  });
}

const noGateway = ({ name }: HostView): Refusal => ({
  cause: `No other healthy server is left to act for ${name}.`,
  remedy: 'baton status says why. Then run the same command again.',
});

/** One host in the cluster as it is now. */
export interface Sight {
  view: ClusterView;
  host: HostView;
}

/** What the cluster modules of one play share: the plan, and the way to look at the cluster again. */
export class ClusterRun {
  readonly request: Request;
  readonly settings: ClusterSettings;
  /** Members as they were before their files were rewritten. */
  readonly beforeRewrite = new Map<string, HostView>();
  /** When the processes started that this run has told to restart. */
  readonly formerStarts = new Map<string, number>();
  private observation: Observation;
  private readonly distrusted: ReadonlySet<string>;
  private looking: Promise<unknown> = Promise.resolve();
  private next: { hosts: Set<string>; view: Promise<ClusterView> } | undefined;
  private readonly rewritten = new Set<string>();

  constructor(
    private readonly task: TaskContext,
    readonly reach: Reach,
    { request, observation, distrusted }: Assessment,
    readonly plan: Plan,
  ) {
    this.request = request;
    this.settings = request.settings;
    this.observation = observation;
    this.distrusted = distrusted;
    runs.set(task.play.batch, this);
  }

  /** The host as the plan saw it. */
  planned(name: string): Sight {
    return sightIn(this.plan.view, name);
  }

  isIn(phase: keyof Phases | 'rewrite' | 'drain' | 'restart', name: string): boolean {
    return namesOf(this.plan[phase]).includes(name);
  }

  removes(name: string): boolean {
    return this.isIn('evict', name) || this.isIn('leave', name);
  }

  joins(name: string): boolean {
    return joinsIn(this.plan, name);
  }

  /** Check mode changes nothing, so there it goes by the plan. */
  async look(task: TaskContext): Promise<Sight> {
    return task.check ? this.planned(task.host) : sightIn(await this.lookAgain(task.host), task.host);
  }

  /** As `look`, for a module that depends on the binary and on whether the service has picked up its files. */
  lookAtFiles(task: TaskContext): Promise<Sight> {
    this.rewritten.add(task.host);
    return this.look(task);
  }

  /** Runs a guard on fresh state. Check mode has the plan's word for it, since the steps before were not taken. */
  async guarded(task: TaskContext, guard: (sight: Sight) => Refusal | undefined, first?: Sight): Promise<Sight> {
    let sight = first ?? (await this.look(task));
    let refusal = task.check ? undefined : guard(sight);
    if (!refusal) return sight;
    const patience = { ...this.patience(task), seconds: Math.min(SETTLING_SECONDS, this.settings.timeoutSeconds) };
    try {
      await waitFor('a safe moment', patience, async () => {
        sight = await this.look(task);
        refusal = guard(sight);
        return refusal?.cause;
      });
    } catch (error) {
      throw refusal && error instanceof TaskError ? new TaskError(refusal.cause, refusal) : error;
    }
    return sight;
  }

  /** A healthy server to act through. One that stays is preferred, and the task's own host is never taken. */
  findGateway({ view, host }: Sight, suits = hasApi): HostView | undefined {
    const goes = ({ name }: HostView) => Number(this.removes(name));
    return view.hosts
      .filter((other) => suits(other) && other.healthy && other !== host)
      .sort((a, b) => goes(a) - goes(b))[0];
  }

  gateway(sight: Sight, suits = hasApi): HostView {
    const server = this.findGateway(sight, suits);
    if (server) return server;
    const { cause, remedy } = noGateway(sight.host);
    throw new TaskError(cause, { remedy });
  }

  /** As `look`, but gives a server that has just restarted a moment to come back. */
  lookWithGateway(task: TaskContext, suits = hasApi): Promise<Sight> {
    return this.guarded(task, (sight) => (this.findGateway(sight, suits) ? undefined : noGateway(sight.host)));
  }

  /** systemd goes on calling the old process active for a while, so the wait that follows is told which it is. */
  async restart(host: string, action: () => Promise<void>): Promise<void> {
    const { state, startedAt } = await this.reach(host).service();
    // One that keeps crashing may have started within the very second of the restart.
    if (state === 'active') this.formerStarts.set(host, startedAt);
    await action();
  }

  kubernetes(server: HostView): Kubernetes {
    return this.reach(server.name).kubernetes(factsOf(server));
  }

  etcd(server: HostView, endpoint?: string): Etcd {
    return this.reach(server.name).etcd(factsOf(server), endpoint);
  }

  patience({ signal, progress }: TaskContext): Patience {
    return { seconds: this.settings.timeoutSeconds, signal, progress };
  }

  /** Hosts that ask together share one look at the servers. It starts after they have asked, so it is never stale. */
  private lookAgain(host: string): Promise<ClusterView> {
    if (!this.next) {
      const hosts = new Set(namesOf([...this.plan.view.hosts.filter(isServer), ...this.plan.joinServers]));
      const view = this.looking.then(() => this.observe(hosts));
      this.looking = view.catch(() => undefined);
      this.next = { hosts, view };
    }
    // Any host may have come to know of a cluster, and a founder has to hear of that.
    for (const name of this.isIn('found', host) ? namesOf(this.plan.view.hosts) : [host]) this.next.hosts.add(name);
    return this.next.view;
  }

  private async observe(hosts: ReadonlySet<string>): Promise<ClusterView> {
    this.next = undefined;
    const earlier = new Map([...this.observation.hosts].filter(([name]) => !this.rewritten.has(name)));
    this.rewritten.clear();
    const scope = { distrusted: this.distrusted, again: { earlier, hosts } };
    this.observation = await observe(this.reach, this.settings, scope);
    keepSecretsOf(this.settings, this.observation, this.task);
    return viewOf(this.settings, this.observation, this.distrusted);
  }
}

function sightIn(view: ClusterView, name: string): Sight {
  const host = view.hosts.find((host) => host.name === name);
  if (!host) throw new TaskError(`${name} is not one of the cluster's hosts.`);
  return { view, host };
}

export function factsOf({ facts, problem }: HostView): HostFacts {
  if (!facts)
    throw new UnreachableError(problem?.message ?? 'The host could not be read.', { remedy: problem?.remedy });
  return facts;
}
