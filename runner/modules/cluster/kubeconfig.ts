import { randomUUID } from 'node:crypto';
import { access, constants, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MANAGED_LINE } from '../../cluster/files/config.ts';
import { addressOfKubeconfig, apiAddress, caOfKubeconfig, renderKubeconfig } from '../../cluster/files/kubeconfig.ts';
import { mergeKubeconfig, refusalToMerge } from '../../cluster/files/merge-kubeconfig.ts';
import type { Refusal } from '../../cluster/model.ts';
import type { Plan } from '../../cluster/plan/verdict.ts';
import type { ClusterSettings } from '../../cluster/settings.ts';
import { hasApi } from '../../cluster/split-roles.ts';
import { asJoined, isAddressOf } from '../../cluster/view.ts';
import { quote } from '../../connection/script.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';
import { prepareFolder } from './context/workspace.ts';

interface State {
  path: string;
  present: string | undefined;
  /** Undefined when the file is to go with its cluster. */
  wanted: { text: string; address: string } | undefined;
  merge?: { path: string; present: string } | undefined;
}

const readIfThere = (path: string) => readFile(path, 'utf8').catch(() => undefined);

/** The kubeconfig has a file of its own. This is checked with the plan, so that no run stops on it half-way. */
export async function guardKubeconfigFile({ kubeconfig }: ClusterSettings, plan: Plan): Promise<Refusal | undefined> {
  if (!plan.primary) return undefined;
  const remedy = 'Set k3s_kubeconfig to a path of its own that you can write to.';
  const present = await readIfThere(kubeconfig);
  if (present && !present.startsWith(MANAGED_LINE)) {
    return {
      cause: `${kubeconfig} was not written by Baton, or has been edited since, so it is not overwritten.`,
      remedy,
    };
  }
  for (let folder = dirname(kubeconfig); ; folder = dirname(folder)) {
    const error = await access(folder, constants.W_OK).catch((error: NodeJS.ErrnoException) => error);
    if (!error) return undefined;
    if (error.code !== 'ENOENT') return { cause: `The kubeconfig cannot be saved: ${error.message}`, remedy };
  }
}

export const k3sKubeconfig: ActingModule<{ renewed: boolean }, State, Step & { path: string; text?: string }> = {
  once: true,
  async probe(args, task) {
    const run = runOf(task);
    const { view, primary, ends, found, restore, firstApi, joinServers } = run.plan;
    const { kubeconfig: path, registrationAddress, context, mergeInto } = run.settings;
    const present = await readIfThere(path);
    const ours = present?.startsWith(MANAGED_LINE) ? present : undefined;
    const current = ours && addressOfKubeconfig(ours);
    const member = [
      primary ?? [],
      view.hosts.filter((host) => isAddressOf(host, registrationAddress ?? current)),
      view.hosts,
    ]
      .flat()
      .find((host) => hasApi(host) && host.healthy && !run.removes(host.name) && !run.isIn('stop', host.name));
    // With split roles, a run may replace every API server.
    const server = member ?? (args.renewed ? joinServers.map(asJoined).find(hasApi) : undefined);
    if (ends || !primary || !server) {
      const useless = ends && ours && run.plan.wipe.some(({ facts }) => facts?.data.ca === caOfKubeconfig(ours));
      return { path, present: useless ? present : undefined, wanted: undefined };
    }
    const address = apiAddress(view, server, registrationAddress, current);
    const merge =
      mergeInto === undefined ? undefined : { path: mergeInto, present: (await readIfThere(mergeInto)) ?? '' };
    const isNew = found.length > 0 || [...restore, ...firstApi].some(({ state }) => state !== 'member');
    const unborn =
      task.check && (args.renewed ? !member : isNew && !(ours && caOfKubeconfig(ours) === server.facts?.data.ca));
    if (unborn || (task.check && args.renewed && run.request.operation === 'rotate_certs'))
      return { path, present, merge, wanted: { address, text: '' } };
    // Check mode has listed the first write, which it did not make.
    if (task.check && args.renewed) return { path, present: undefined, wanted: undefined };
    const text = renderKubeconfig(await run.reach(server.name).kubeconfig(factsOf(server)), context, server, address);
    const clash = merge && refusalToMerge(merge.path, merge.present, text);
    if (clash) throw new TaskError(clash.cause, clash);
    return { path, present, merge, wanted: { address, text } };
  },

  decide(_, { path, present, wanted, merge }) {
    if (!wanted) return { steps: present ? [{ summary: `delete ${path}`, path }] : [] };
    const steps =
      wanted.text === present ? [] : [{ summary: `write ${path}, for ${wanted.address}`, path, text: wanted.text }];
    const merged = merge && wanted.text && mergeKubeconfig(merge.present, wanted.text);
    if (merge && merged !== merge.present)
      steps.push({ summary: `merge it into ${merge.path}`, path: merge.path, text: merged ?? '' });
    return { steps, result: { path }, show: `export KUBECONFIG=${quote(path)}` };
  },

  apply: ({ path, text }) => (text === undefined ? rm(path) : save(path, text)),
};

async function save(given: string, text: string): Promise<void> {
  // People keep ~/.kube/config behind a link.
  const path = await realpath(given).catch(() => given);
  await prepareFolder(dirname(path));
  const draft = join(dirname(path), `.${randomUUID()}`);
  await writeFile(draft, text, { mode: 0o600 });
  await rename(draft, path);
}
