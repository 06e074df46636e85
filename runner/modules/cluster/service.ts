import { guardFirstStart } from '../../cluster/guards/moment.ts';
import { guardRestart } from '../../cluster/guards/quorum.ts';
import type { ServiceVerb } from '../../cluster/machine.ts';
import type { ServiceFacts } from '../../cluster/model.ts';
import { isAdrift, isRunning, isServer } from '../../cluster/view.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { guardedLeaver } from './context/leaver.ts';
import { factsOf, runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'started' | 'disabled' | 'stopped';
}

interface State {
  program: string;
  service: Pick<ServiceFacts, 'state' | 'enabled'>;
  startOnBoot: boolean;
  restart: boolean;
  /** For a host that is about to join. */
  joiner?: Sight | undefined;
}

type ServiceStep = Step & ({ verb: ServiceVerb } | { forget: Sight });

async function probeStart(task: TaskContext): Promise<State> {
  const run = runOf(task);
  const { plan, request } = run;
  const restarts = ({ view, host }: Sight) => {
    // In check mode the files have not been written, so the service does not look outdated yet.
    if (run.isIn('restart', host.name) && (task.check || factsOf(host).service.outdated)) return true;
    // A kubelet registers only when it starts.
    return !isServer(host) && host.state === 'member' && view.live && (!host.node || isAdrift(host));
  };
  const guard = (sight: Sight) => {
    const { view, host } = sight;
    if (host.state !== 'member') return guardFirstStart(view, host, plan, request);
    return restarts(sight) ? guardRestart(view, host, request.commands) : undefined;
  };
  const sight = await run.guarded(task, guard, await run.lookAtFiles(task));
  // In check mode, the earlier step that stops it has not been taken.
  const evicted = task.check && (['wipe', 'evict', 'reset'] as const).some((phase) => run.isIn(phase, task.host));
  return {
    program: run.settings.distribution.program,
    service: evicted ? { state: 'inactive', enabled: false } : factsOf(sight.host).service,
    startOnBoot: sight.host.settings.startOnBoot,
    restart: restarts(sight),
    joiner:
      run.joins(task.host) && !run.isIn('found', task.host) && (task.check || sight.host.state !== 'member')
        ? sight
        : undefined,
  };
}

async function probeStop(task: TaskContext): Promise<State> {
  const { host } = await guardedLeaver(task);
  const service = host.facts?.service ?? { state: 'inactive', enabled: false };
  return { program: runOf(task).settings.distribution.program, service, startOnBoot: false, restart: false };
}

export const k3sService: ActingModule<Args, State, ServiceStep> = {
  probe: ({ state }, task) => (state === 'started' ? probeStart(task) : probeStop(task)),

  decide({ state }, { program, service, startOnBoot, restart, joiner }) {
    const step = (verb: ServiceVerb): ServiceStep => ({ summary: `${verb} ${program}`, verb });
    // A password can outlive its Node, and the cluster would then turn the new machine away.
    const steps: ServiceStep[] = joiner
      ? [{ summary: `delete any old node password of ${joiner.host.joinsAs.nodeName}`, forget: joiner }]
      : [];
    if (service.enabled !== startOnBoot) steps.push(step(startOnBoot ? 'enable' : 'disable'));
    const running = isRunning(service);
    if (state === 'started' && (restart || !running)) steps.push(step(running ? 'restart' : 'start'));
    if (state === 'stopped' && running) steps.push(step('stop'));
    return { steps };
  },

  apply(step, task) {
    const run = runOf(task);
    if ('verb' in step) return run.reach(task.host).systemctl(step.verb);
    return run.kubernetes(run.gateway(step.forget)).deleteNodePassword(step.forget.host.joinsAs.nodeName);
  },
};
