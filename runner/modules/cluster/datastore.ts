import { dataPaths } from '../../cluster/distributions/paths.ts';
import { guardReset } from '../../cluster/guards/moment.ts';
import type { HostFacts } from '../../cluster/model.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';

interface State {
  program: string;
  facts: HostFacts;
}

interface DatastoreStep extends Step {
  kind: 'stop' | 'move' | 'copy' | 'reset';
  facts: HostFacts;
}

/** The two halves of a recovery from lost quorum. */
export const k3sDatastore: ActingModule<{ state: 'set_aside' | 'reset' }, State, DatastoreStep> = {
  async probe(_, task) {
    const run = runOf(task);
    const { host } = await run.guarded(task, (sight) => guardReset(sight.view, sight.host, run.plan));
    return { program: run.settings.distribution.program, facts: factsOf(host) };
  },

  decide({ state }, { program, facts }) {
    const folder = dataPaths(facts.dataDir).setAside;
    const step = (kind: DatastoreStep['kind'], summary: string) => ({ kind, summary, facts });
    const stop = step('stop', `disable and stop ${program}`);
    if (state === 'set_aside') return { steps: [stop, step('move', `move etcd's data to ${folder}`)] };
    return {
      steps: [stop, step('copy', `copy etcd's data to ${folder}`), step('reset', 'reset etcd to this one member')],
    };
  },

  async apply({ kind, facts }, task) {
    const machine = runOf(task).reach(task.host);
    if (kind === 'reset') return machine.resetEtcd(facts);
    if (kind !== 'stop') return machine.setEtcdAside(facts, kind);
    await machine.systemctl('disable');
    await machine.systemctl('stop');
  },
};
