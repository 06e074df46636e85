import { guardFirstStart } from '../../cluster/guards/moment.ts';
import { guardRestart } from '../../cluster/guards/quorum.ts';
import type { ServiceFacts } from '../../cluster/model.ts';
import { isRunning } from '../../cluster/observe/setup.ts';
import { isServer } from '../../cluster/view.ts';
import { sh } from '../../connection/script.ts';
import type { ActingModule, ShellStep, TaskContext } from '../module.ts';
import { guardedLeaver } from './context/leaver.ts';
import { factsOf, runOf, type Sight } from './context/run.ts';
import { runAsRoot } from './context/steps.ts';

interface Args {
  state: 'started' | 'disabled' | 'stopped';
}

interface State {
  program: string;
  service: Pick<ServiceFacts, 'state' | 'enabled'>;
  startOnBoot: boolean;
  restart: boolean;
}

async function probeStart(task: TaskContext): Promise<State> {
  const run = runOf(task);
  const { plan, request } = run;
  const restarts = ({ view, host }: Sight) => {
    // In check mode the files have not been written, so the service does not look outdated yet.
    if (run.isIn('restart', host.name) && (task.check || factsOf(host).service.outdated)) return true;
    // A kubelet registers only when it starts.
    return !isServer(host) && host.state === 'member' && view.live && !host.node;
  };
  const guard = (sight: Sight) => {
    const { view, host } = sight;
    if (host.state !== 'member') return guardFirstStart(view, host, plan, request);
    return restarts(sight) ? guardRestart(view, host, request.commands) : undefined;
  };
  const sight = await run.guarded(task, guard, await run.lookAtFiles(task));
  const evicted = task.check && run.isIn('evict', task.host);
  return {
    program: run.settings.distribution.program,
    service: evicted ? { state: 'inactive', enabled: false } : factsOf(sight.host).service,
    startOnBoot: sight.host.settings.startOnBoot,
    restart: restarts(sight),
  };
}

async function probeStop(task: TaskContext): Promise<State> {
  const { host } = await guardedLeaver(task);
  const service = host.facts?.service ?? { state: 'inactive', enabled: false };
  return { program: runOf(task).settings.distribution.program, service, startOnBoot: false, restart: false };
}

export const k3sService: ActingModule<Args, State, ShellStep> = {
  probe: ({ state }, task) => (state === 'started' ? probeStart(task) : probeStop(task)),

  decide({ state }, { program, service, startOnBoot, restart }) {
    const step = (verb: string, ...flags: string[]): ShellStep => ({
      summary: `${verb} ${program}`,
      script: sh`systemctl ${verb} ${flags} ${program}`,
    });
    const steps = service.enabled === startOnBoot ? [] : [step(startOnBoot ? 'enable' : 'disable', '--quiet')];
    const running = isRunning(service.state);
    // Without --no-block, systemctl waits for as long as k3s does, which can be for ever.
    if (state === 'started' && (restart || !running)) {
      const { summary, script } = step(running ? 'restart' : 'start', '--no-block');
      steps.push({ summary, script: sh`systemctl daemon-reload && ${script}` });
    }
    if (state === 'stopped' && running) steps.push(step('stop'));
    return { steps };
  },

  apply: runAsRoot,
};
