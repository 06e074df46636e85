import { orNothing } from '../../cluster/errors.ts';
import type { Kubernetes } from '../../cluster/machine.ts';
import type { HostView } from '../../cluster/model.ts';
import { Readiness } from '../../cluster/readiness.ts';
import { asJoined, isServer } from '../../cluster/view.ts';
import { obstacleTo, type Patience, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { clearFailedJoin } from './context/failed-join.ts';
import { guardedLeaver } from './context/leaver.ts';
import { runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'ready' | 'schedulable' | 'drained' | 'absent';
}

interface NodeStep extends Step {
  kind: 'wait' | 'cordon' | 'uncordon' | 'drain' | 'delete';
  sight: Sight;
}

export const k3sNode: ActingModule<Args, Sight & { check: boolean }, NodeStep> = {
  async probe({ state }, task) {
    const run = runOf(task);
    if (state === 'drained' || state === 'absent') return { ...(await guardedLeaver(task)), check: task.check };
    // A server that is starting is not asked until its service is up.
    const { view, host: planned } = run.planned(task.host);
    const host = run.joins(task.host) ? asJoined(planned) : planned;
    const early = state === 'ready' && isServer(host);
    return { ...(early ? { view, host } : await run.look(task)), check: task.check };
  },

  decide({ state }, { check, ...sight }) {
    const { node, nodeName, healthy } = sight.host;
    const step = (kind: NodeStep['kind'], summary: string): NodeStep => ({ kind, summary, sight });
    switch (state) {
      case 'ready':
        return { steps: check ? [] : [step('wait', `wait for ${nodeName}`)] };
      case 'schedulable':
        return { steps: node?.cordonedByBaton ? [step('uncordon', `uncordon ${nodeName}`)] : [] };
      case 'drained': {
        // No eviction ever finishes on a Node whose kubelet is gone. Its pods go when the Node does.
        if (!node || !healthy) return { steps: [] };
        const cordon = node.unschedulable ? [] : [step('cordon', `cordon ${nodeName}`)];
        return { steps: [...cordon, ...(node.ready ? [step('drain', `drain ${nodeName}`)] : [])] };
      }
      case 'absent':
        return { steps: [step('delete', `delete the Node ${nodeName} and its password`)] };
    }
  },

  async apply({ kind, sight }, task): Promise<Outcome> {
    const run = runOf(task);
    const { host } = sight;
    if (kind === 'wait') return waitUntilReady(sight, task);
    const kubernetes = run.kubernetes(kind === 'uncordon' && isServer(host) ? host : run.gateway(sight));
    if (kind === 'drain') await drain(kubernetes, host, run.patience(task));
    else if (kind === 'delete') await deleteNode(kubernetes, host, run.patience(task));
    else await kubernetes.setCordon(host.nodeName, kind === 'cordon');
    return {};
  },
};

async function waitUntilReady(sight: Sight, task: TaskContext): Promise<Outcome> {
  const run = runOf(task);
  const { host } = sight;
  const readiness = new Readiness(
    run.reach(host.name),
    run.settings.distribution,
    host,
    run.isIn('restart', host.name),
  );
  try {
    await readiness.wait(run.patience(task), isServer(host) ? undefined : run.kubernetes(run.gateway(sight)));
  } catch (error) {
    if (!(error instanceof TaskError) || task.signal.aborted || !host.settings.inLimit) throw error;
    throw new TaskError([error.message, await orNothing(clearFailedJoin(task))].filter(Boolean).join('\n'), error);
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
function deleteNode(kubernetes: Kubernetes, { nodeName }: HostView, patience: Patience): Promise<void> {
  const attempt = async () => {
    await kubernetes.deleteNodePassword(nodeName);
    await kubernetes.deleteNode(nodeName);
    if (await kubernetes.node(nodeName))
      throw new TaskError("a finalizer holds it, and the cluster's controller has yet to act");
  };
  return waitFor(`the Node ${nodeName} to go`, patience, () => obstacleTo(attempt()));
}
