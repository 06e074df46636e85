import { guardWipe } from '../../cluster/guards/moment.ts';
import type { HostFacts } from '../../cluster/model.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf, type Sight } from './context/run.ts';

interface State {
  program: string;
  facts: HostFacts;
  purge: boolean;
  /** A host that is about to join again keeps its binary, config and unit. */
  rejoins: boolean;
}

interface WipeStep extends Step {
  kind: 'processes' | 'network' | 'data' | 'installation';
  state: State;
}

export const k3sWipe: ActingModule<object, State, WipeStep> = {
  async probe(_, task) {
    const run = runOf(task);
    const guard = ({ view, host }: Sight) => guardWipe(view, host, run.plan, run.request);
    // When the cluster ends there is nothing left to protect, and nothing left to ask.
    const { host } = await run.guarded(task, guard, run.plan.ends ? run.planned(task.host) : undefined);
    const { program } = run.settings.distribution;
    return { program, facts: factsOf(host), purge: host.settings.purge, rejoins: run.joins(task.host) };
  },

  decide(_, state) {
    const { program, facts, purge, rejoins } = state;
    const kept = purge ? 'volumes and snapshots too' : 'keeping local volumes, and snapshots with their token';
    const steps: WipeStep[] = [
      { kind: 'processes', state, summary: `end every process of ${program} and its pods` },
      { kind: 'network', state, summary: "remove the pods' mounts, interfaces and firewall rules" },
      { kind: 'data', state, summary: `delete ${facts.dataDir}, ${kept}` },
    ];
    if (!rejoins) steps.push({ kind: 'installation', state, summary: 'delete the binary, the config and the unit' });
    return { steps };
  },

  async apply({ kind, state: { facts, purge } }, task) {
    const run = runOf(task);
    const machine = run.reach(task.host);
    switch (kind) {
      case 'processes':
        await machine.systemctl('disable');
        await machine.systemctl('stop');
        return machine.endPods(run.patience(task));
      case 'network':
        return machine.removePodNetwork(run.settings.kubeVip ? run.settings.registrationAddress : undefined);
      case 'data':
        return machine.eraseData(facts, purge);
      case 'installation':
        return machine.eraseInstallation(facts);
    }
  },
};
