import { guardFirstStart } from '../../cluster/guards/moment.ts';
import { guardRestart } from '../../cluster/guards/quorum.ts';
import type { ServiceVerb } from '../../cluster/machine.ts';
import type { HostView, ServiceFacts } from '../../cluster/model.ts';
import type { Operation } from '../../cluster/plan/request.ts';
import { isAdrift, isRunning, isServer, lacksNode } from '../../cluster/view.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { moveLeader } from './context/leadership.ts';
import { guardedLeaver } from './context/leaver.ts';
import { acrossReboot } from './context/lock.ts';
import { factsOf, runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'started' | 'disabled' | 'stopped';
}

interface State {
  program: string;
  service: Pick<ServiceFacts, 'state' | 'enabled'>;
  startOnBoot: boolean;
  /** How a running service is to be renewed, if at all. */
  renewal: 'restart' | 'rotate' | 'reboot' | undefined;
  /** The server that is to lead etcd meanwhile. */
  heir?: HostView | undefined;
  joins?: boolean;
  sight: Sight;
}

interface ServiceStep extends Step {
  kind: ServiceVerb | 'rotate' | 'reboot' | 'forget' | 'move leader';
  state: State;
}

const RENEWALS: Partial<Record<Operation, State['renewal']>> = { rotate_certs: 'rotate', reboot: 'reboot' };

async function probeStart(task: TaskContext): Promise<State> {
  const run = runOf(task);
  const { plan, request } = run;
  const restarts = ({ view, host }: Sight) => {
    if (run.isIn('restart', host.name)) return true;
    // It may be waiting for a peer that is gone, and reads its new join address only when it starts.
    if (host.only === 'control-plane' && host.state === 'member' && !host.healthy) return true;
    // A kubelet registers only when it starts.
    return host.state === 'member' && view.live && (lacksNode(host) || isAdrift(host));
  };
  const guard = (sight: Sight) => {
    const { view, host } = sight;
    if (host.state !== 'member') return guardFirstStart(view, host, plan, request);
    return restarts(sight) ? guardRestart(view, host, request.commands) : undefined;
  };
  const sight = await run.guarded(task, guard, await run.lookAtFiles(task));
  // In check mode, the earlier step that stops it has not been taken.
  const evicted =
    task.check &&
    (['wipe', 'evict', 'reset', 'restore', 'setAside'] as const).some((phase) => run.isIn(phase, task.host));
  const { view, host } = sight;
  // An agent gets new certificates at every start.
  const asked = run.isIn('restart', host.name) ? RENEWALS[request.operation] : undefined;
  const renewal = restarts(sight)
    ? asked === 'rotate' && !isServer(host)
      ? 'restart'
      : (asked ?? 'restart')
    : undefined;
  const leads = renewal && host.voting && host.member?.id === view.leaderId;
  const restored = task.check && run.isIn('restore', host.name) && host.only !== 'etcd';
  return {
    program: run.settings.distribution.program,
    service: evicted ? { state: restored ? 'active' : 'inactive', enabled: false } : factsOf(host).service,
    startOnBoot: host.settings.startOnBoot,
    renewal,
    heir: leads ? view.hosts.find((other) => other !== host && other.voting) : undefined,
    joins:
      [...plan.joinServers, ...plan.joinAgents].some(({ name }) => name === host.name) &&
      (task.check || host.state !== 'member'),
    sight,
  };
}

async function probeStop(task: TaskContext): Promise<State> {
  const run = runOf(task);
  const rests = run.isIn('stop', task.host);
  const sight = rests ? run.planned(task.host) : await guardedLeaver(task);
  const service = sight.host.facts?.service ?? { state: 'inactive', enabled: false };
  return {
    program: run.settings.distribution.program,
    service,
    startOnBoot: rests && service.enabled,
    renewal: undefined,
    sight,
  };
}

export const k3sService: ActingModule<Args, State, ServiceStep> = {
  probe: ({ state }, task) => (state === 'started' ? probeStart(task) : probeStop(task)),

  decide(args, state) {
    const { program, service, startOnBoot, renewal, heir, joins, sight } = state;
    const steps: ServiceStep[] = [];
    const add = (kind: ServiceStep['kind'], summary = `${kind} ${program}`) => steps.push({ kind, summary, state });
    // A password can outlive its Node, and the cluster would then turn the new machine away.
    if (joins) add('forget', `delete any old node password of ${sight.host.joinsAs.nodeName}`);
    if (service.enabled !== startOnBoot) add(startOnBoot ? 'enable' : 'disable');
    if (args.state === 'stopped' && isRunning(service)) add('stop');
    if (args.state !== 'started') return { steps };

    if (heir) add('move leader', `move etcd leadership to ${heir.name}`);
    if (renewal === 'rotate') add('rotate', `stop ${program}, discard its certificates and start it`);
    else if (renewal === 'reboot') add('reboot', `reboot ${sight.host.name}`);
    else if (!isRunning(service)) add('start');
    else if (renewal) add('restart');
    return { steps };
  },

  apply({ kind, state: { sight, heir } }, task) {
    const run = runOf(task);
    const { host } = sight;
    const machine = run.reach(host.name);
    switch (kind) {
      case 'forget':
        return run.kubernetes(run.gateway(sight)).deleteNodePassword(host.joinsAs.nodeName);
      case 'move leader':
        return moveLeader(host, heir ?? host, task);
      case 'restart':
        return run.restart(host.name, () => machine.systemctl('restart'));
      case 'rotate':
        return run.restart(host.name, () => machine.rotateCertificates(factsOf(host)));
      case 'reboot':
        return run.restart(host.name, async () => {
          await acrossReboot(task, machine, () => machine.reboot(run.patience(task)));
          await machine.systemctl('start');
        });
      default:
        return machine.systemctl(kind);
    }
  },
};
