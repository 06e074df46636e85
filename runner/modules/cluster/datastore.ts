import { partsIn } from '../../cluster/backup/archive.ts';
import { diagnose } from '../../cluster/diagnosis.ts';
import { dataPaths, setupPaths } from '../../cluster/distributions/paths.ts';
import { renderJoinFile } from '../../cluster/files/join.ts';
import { guardBinary, guardReset } from '../../cluster/guards/moment.ts';
import type { Machine } from '../../cluster/machine.ts';
import type { HostFacts, HostView } from '../../cluster/model.ts';
import { readHealth } from '../../cluster/observe.ts';
import { guardBackupVersion } from '../../cluster/plan/restore.ts';
import { hasApi } from '../../cluster/split-roles.ts';
import { namesOf } from '../../cluster/view.ts';
import { obstacleTo, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { factsOf, runOf, type Sight } from './context/run.ts';
import { scratchFolder } from './context/workspace.ts';

interface Args {
  state: 'set_aside' | 'reset' | 'stopped' | 'restored' | 'served' | 'migrated';
}

interface State {
  program: string;
  host: HostView;
  /** The Nodes whose machines may have been reinstalled since the cluster noted their passwords. */
  renewed: string[];
}

interface DatastoreStep extends Step {
  kind: 'stop' | 'move' | 'copy' | 'reset' | 'rebuild' | 'restore' | 'forget' | 'migrate';
  state: State;
}

async function sightFor(state: Args['state'], task: TaskContext): Promise<Sight> {
  const run = runOf(task);
  const { plan, request } = run;
  if (state === 'migrated' || state === 'served') {
    const due = state === 'migrated' ? plan.migrate : [...plan.found, ...plan.firstApi];
    if (!namesOf(due).includes(task.host)) throw new TaskError(`The plan has no such step for ${task.host}.`);
    return state === 'served' ? run.planned(task.host) : run.look(task);
  }
  const backup = state === 'restored' ? request.backup : undefined;
  if (!backup) return run.guarded(task, ({ view, host }) => guardReset(view, host, plan));
  // Its binary may have come only just now.
  const fits = ({ view, host }: Sight) =>
    host.facts?.binary.version ? guardBackupVersion(host, backup, true) : guardBinary(view, host, undefined);
  return run.guarded(task, (now) => guardReset(now.view, now.host, plan) ?? fits(now), await run.lookAtFiles(task));
}

/** Changes which data a server has, or how it keeps it. */
export const k3sDatastore: ActingModule<Args, State, DatastoreStep> = {
  async probe({ state }, task) {
    const run = runOf(task);
    const { plan } = run;
    const { host } = await sightFor(state, task);
    const isEmpty = plan.found.length > 0 && plan.view.datastore !== 'external';
    const renewed = plan.restore.length > 0 ? plan.view.hosts : isEmpty ? [] : [host];
    return { program: run.settings.distribution.program, host, renewed: renewed.map(({ nodeName }) => nodeName) };
  },

  decide(args, state) {
    const { program, host, renewed } = state;
    const folder = dataPaths(factsOf(host).dataDir).setAside;
    const step = (kind: DatastoreStep['kind'], summary: string) => ({ kind, summary, state });
    const stop = step('stop', `disable and stop ${program}`);
    const copy = step('copy', `copy its datastore, if any, to ${folder}`);
    const steps = {
      set_aside: [stop, step('move', `move its datastore to ${folder}`)],
      reset: [
        stop,
        copy,
        // An interrupted run may have got this far, and k3s refuses to reset twice.
        ...(factsOf(host).data.reset ? [] : [step('reset', 'reset etcd to this one member')]),
        step('rebuild', 'rebuild it from a snapshot of itself'),
      ],
      stopped: [stop],
      restored: [
        copy,
        step('restore', 'restore the backup'),
        ...(hasApi(host) ? [step('forget', `start ${program}, and delete the restored node passwords`)] : []),
      ],
      served: renewed.length > 0 ? [step('forget', `delete any old node password of ${renewed.join(', ')}`)] : [],
      migrated: [step('migrate', `restart ${program} with cluster-init, which moves its data to etcd`)],
    };
    return { steps: steps[args.state] };
  },

  async apply({ kind, state: { host, renewed } }, task) {
    const run = runOf(task);
    const machine = run.reach(task.host);
    const facts = factsOf(host);
    switch (kind) {
      case 'stop':
        await machine.systemctl('disable');
        return machine.systemctl('stop');
      case 'move':
      case 'copy':
        return machine.setDatastoreAside(facts, kind);
      case 'reset':
        return machine.resetEtcd(facts);
      case 'rebuild':
        return rebuild(machine, host, task);
      case 'restore':
        return run.request.backup && machine.importDatastore(facts, run.request.backup);
      case 'forget':
        return forgetPasswords(machine, host, renewed, task);
      case 'migrate':
        return migrate(machine, host, task);
    }
  },
};

async function awaitApi(machine: Machine, host: HostView, task: TaskContext, etcd = false): Promise<HostFacts> {
  let facts = factsOf(host);
  const ask = async () => {
    facts = await machine.facts(host.settings, facts.binary.version ? facts : undefined);
    const { apiReady, voting } = await readHealth(machine, facts);
    if ((hasApi(host) && !apiReady) || (etcd && !voting)) throw new TaskError(`the service is ${facts.service.state}`);
  };
  const since = (await machine.service()).now;
  const explain = async () => diagnose(await machine.log(since)).text;
  await waitFor(
    `${hasApi(host) ? 'the API' : 'etcd'} on ${host.name}`,
    runOf(task).patience(task),
    () => obstacleTo(ask()),
    explain,
  );
  return facts;
}

/**
 * A server that joins a reset member may replay its old log and end up with other data than it has. A restored member
 * has no old log, so a joiner is sent the data itself.
 */
async function rebuild(machine: Machine, host: HostView, task: TaskContext): Promise<void> {
  await machine.systemctl('start');
  const facts = await awaitApi(machine, host, task, true);
  const files = partsIn(await scratchFolder(task));
  const zipped = await machine.exportDatastore(facts, files);
  await machine.systemctl('stop');
  await machine.importDatastore(facts, { files, zipped, datastore: 'etcd' });
}

/** Each machine registers its password again when it next starts. */
async function forgetPasswords(
  machine: Machine,
  host: HostView,
  nodes: readonly string[],
  task: TaskContext,
): Promise<void> {
  await machine.systemctl('start');
  const kubernetes = machine.kubernetes(await awaitApi(machine, host, task));
  for (const node of nodes) await kubernetes.deleteNodePassword(node);
}

async function migrate(machine: Machine, host: HostView, task: TaskContext): Promise<void> {
  const { settings, request } = runOf(task);
  const { pointer, userDropIns } = factsOf(host);
  // With a join address it would try to join, and migrate nothing.
  const content = renderJoinFile(
    { ...pointer, server: undefined, primary: { since: request.now } },
    settings.distribution,
    userDropIns,
  );
  const paths = setupPaths(settings.distribution);
  if (!factsOf(host).files.token) await machine.writeFile(paths.token, `${factsOf(host).data.token}\n`, '0600');
  await machine.writeFile(paths.join, content, '0600');
  await machine.systemctl('restart');
  await awaitApi(machine, host, task, true);
}
