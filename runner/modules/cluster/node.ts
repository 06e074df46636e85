import { orNothing } from '../../cluster/errors.ts';
import type { Relabelling } from '../../cluster/labels.ts';
import type { Kubernetes } from '../../cluster/machine.ts';
import type { HostView } from '../../cluster/model.ts';
import { relabellingFor } from '../../cluster/plan/upkeep.ts';
import { Readiness } from '../../cluster/readiness.ts';
import { hasApi } from '../../cluster/split-roles.ts';
import { asJoined, isServer, nodesOf } from '../../cluster/view.ts';
import { obstacleTo, type Patience, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { clearFailedJoin } from './context/failed-join.ts';
import { guardedLeaver } from './context/leaver.ts';
import { putFilesBack } from './context/roll-back.ts';
import { runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'ready' | 'labelled' | 'schedulable' | 'drained' | 'absent';
}

interface NodeStep extends Step {
  kind: 'wait' | 'cordon' | 'uncordon' | 'drain' | 'delete' | 'relabel';
  relabelling?: Relabelling | undefined;
  sight: Sight;
}

interface State {
  sight: Sight;
  check: boolean;
  /** In check mode, it would have been cordoned by now. */
  cordoned?: boolean;
  relabelling?: Relabelling | undefined;
}

export const k3sNode: ActingModule<Args, State, NodeStep> = {
  async probe({ state }, task) {
    const run = runOf(task);
    const { check } = task;
    const planned = run.planned(task.host);
    const maintained = run.isIn('drain', task.host);
    if (state === 'absent' || (state === 'drained' && !maintained)) return { sight: await guardedLeaver(task), check };
    // No API may answer yet. The plan that follows the start sees to the labels.
    const relabels = state === 'labelled' && !run.isIn('start', task.host);
    const relabelling = relabels ? relabellingFor(planned.host, run.request) : undefined;
    if (state === 'labelled') return { sight: planned, check, relabelling };
    // A server that is starting is not asked until its service is up.
    if (state === 'ready' && hasApi(planned.host)) return { sight: planned, check };
    const sight = await (state === 'ready' && !isServer(planned.host) && !run.isIn('joinServers', task.host)
      ? run.lookWithGateway(task)
      : run.look(task));
    return { sight, check, cordoned: check && maintained && !planned.host.node?.unschedulable };
  },

  decide({ state }, { check, sight, cordoned, relabelling }) {
    const { node, nodeName, healthy } = sight.host;
    const step = (kind: NodeStep['kind'], summary: string): NodeStep => ({ kind, summary, sight, relabelling });
    switch (state) {
      case 'ready':
        return { steps: check ? [] : [step('wait', `wait for ${nodeName}`)] };
      case 'labelled':
        return {
          steps: relabelling
            ? [step('relabel', `set ${[...relabelling.labels, ...relabelling.taints].join(' ')} on ${nodeName}`)]
            : [],
        };
      case 'schedulable':
        return { steps: node?.cordonedByBaton || cordoned ? [step('uncordon', `uncordon ${nodeName}`)] : [] };
      case 'drained': {
        // No eviction ever finishes on a Node whose kubelet is gone. Its pods go when the Node does.
        if (!node || !healthy) return { steps: [] };
        const cordon = node.unschedulable ? [] : [step('cordon', `cordon ${nodeName}`)];
        return { steps: [...cordon, ...(node.ready ? [step('drain', `drain ${nodeName}`)] : [])] };
      }
      case 'absent':
        return {
          steps: [step('delete', `delete the Node ${nodesOf(sight.view, sight.host).join(', ')} and its password`)],
        };
    }
  },

  async apply({ kind, sight, relabelling }, task): Promise<Outcome> {
    const run = runOf(task);
    const { host } = sight;
    if (kind === 'wait') return waitUntilReady(sight, task);
    const kubernetes = run.kubernetes(
      hasApi(host) && !run.removes(host.name) && (kind === 'uncordon' || host.healthy) ? host : run.gateway(sight),
    );
    if (kind === 'drain') await drain(kubernetes, host, run.patience(task));
    else if (relabelling) await kubernetes.relabel(host.nodeName, relabelling);
    else if (kind === 'delete')
      for (const node of nodesOf(sight.view, host)) await deleteNode(kubernetes, node, run.patience(task));
    else await kubernetes.setCordon(host.nodeName, kind === 'cordon');
    return {};
  },
};

async function waitUntilReady(sight: Sight, task: TaskContext): Promise<Outcome> {
  const run = runOf(task);
  const { host } = sight;
  const subject = run.joins(host.name) ? asJoined(host) : host;
  const apiServer = isServer(subject) ? run.findGateway(sight) : run.gateway(sight);
  const gateway = apiServer && run.kubernetes(apiServer);
  const wait = () =>
    new Readiness(run.reach(host.name), run.settings.distribution, subject, run.formerStarts.get(host.name)).wait(
      run.patience(task),
      gateway,
    );
  try {
    await wait();
  } catch (error) {
    if (!(error instanceof TaskError) || task.signal.aborted || !host.settings.inLimit) throw error;
    const aftermath = (await orNothing(putFilesBack(task)))
      ? `Its earlier config is back, and ${(await obstacleTo(wait())) ? 'it is still not ready' : 'it is ready again'}. No further host was changed.`
      : await orNothing(clearFailedJoin(task));
    throw new TaskError([error.message, aftermath].filter(Boolean).join('\n'), error);
  }
  return { unchanged: true };
}

function drain(kubernetes: Kubernetes, { nodeName }: HostView, patience: Patience): Promise<void> {
  const explain = async () => {
    const budgets = (await orNothing(kubernetes.exhaustedBudgets())) ?? [];
    const blocking = budgets.length > 0 ? `These disruption budgets allow no eviction: ${budgets.join(', ')}. ` : '';
    return `${blocking}${nodeName} stays cordoned until it is removed, or until site.yml keeps it.`;
  };
  return waitFor(`the pods to leave ${nodeName}`, patience, () => kubernetes.drain(nodeName), explain);
}

/** The password goes first: once the Node is gone, nothing tells a later run that a dead host left one. */
function deleteNode(kubernetes: Kubernetes, nodeName: string, patience: Patience): Promise<void> {
  const attempt = async () => {
    await kubernetes.deleteNodePassword(nodeName);
    await kubernetes.deleteNode(nodeName);
    if (await kubernetes.node(nodeName))
      throw new TaskError("a finalizer holds it, and the cluster's controller has yet to act");
  };
  return waitFor(`the Node ${nodeName} to go`, patience, () => obstacleTo(attempt()));
}
