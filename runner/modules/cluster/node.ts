import type { HostView } from '../../cluster/model.ts';
import { type Kubernetes, nodePath } from '../../cluster/remote/kubernetes.ts';
import { Readiness } from '../../cluster/remote/readiness.ts';
import { isServer } from '../../cluster/view.ts';
import { obstacleTo, type Patience, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { guardedLeaver } from './context/leaver.ts';
import { runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'ready' | 'schedulable' | 'drained' | 'absent';
}

interface NodeStep extends Step {
  kind: 'wait' | 'cordon' | 'uncordon' | 'drain' | 'delete';
  sight: Sight;
}

/** A drain runs in slices, so that it can say what it is waiting for and can be interrupted. */
const DRAIN_SLICE_SECONDS = 10;

export const k3sNode: ActingModule<Args, Sight & { check: boolean }, NodeStep> = {
  async probe({ state }, task) {
    const run = runOf(task);
    if (state === 'drained' || state === 'absent') return { ...(await guardedLeaver(task)), check: task.check };
    // A server that is starting is not asked until its service is up.
    const early = state === 'ready' && isServer(run.planned(task.host).host);
    return { ...(early ? run.planned(task.host) : await run.look(task)), check: task.check };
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
    run.shell(host.name),
    run.settings.distribution,
    host,
    run.isIn('restart', host.name),
  );
  await readiness.wait(run.patience(task), isServer(host) ? undefined : run.kubernetes(run.gateway(sight)));
  return { unchanged: true };
}

function drain(kubernetes: Kubernetes, { nodeName }: HostView, patience: Patience): Promise<void> {
  const flags = ['--ignore-daemonsets', '--delete-emptydir-data', '--force', `--timeout=${DRAIN_SLICE_SECONDS}s`];
  return waitFor(`the pods to leave ${nodeName}`, patience, async () => {
    const { status, stderr } = await kubernetes.kubectl(['drain', ...flags, '--', nodeName], DRAIN_SLICE_SECONDS);
    if (status === 0) return undefined;
    const complaints = stderr.toString().trim().split('\n');
    return complaints.find((line) => line.includes('disruption budget')) ?? complaints.at(-1);
  });
}

function deleteNode(kubernetes: Kubernetes, { nodeName }: HostView, patience: Patience): Promise<void> {
  const attempt = async () => {
    await kubernetes.delete(nodePath(nodeName));
    if (await kubernetes.node(nodeName))
      throw new TaskError("a finalizer holds it, and the cluster's controller has yet to act");
    await kubernetes.delete(kubernetes.nodePasswordPath(nodeName));
  };
  return waitFor(`the Node ${nodeName} to go`, patience, () => obstacleTo(attempt()));
}
