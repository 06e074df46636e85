import { randomUUID } from 'node:crypto';
import { access, constants, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { MANAGED_LINE } from '../../cluster/files/config.ts';
import { addressOfKubeconfig, apiAddress, caOfKubeconfig, renderKubeconfig } from '../../cluster/files/kubeconfig.ts';
import type { ClusterSettings, Refusal } from '../../cluster/model.ts';
import type { Plan } from '../../cluster/plan/plan.ts';
import { isServer } from '../../cluster/view.ts';
import { quote } from '../../connection/script.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';

interface State {
  path: string;
  present: string | undefined;
  /** Undefined when the file is to go with its cluster. */
  wanted: { text: string; address: string } | undefined;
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

export const k3sKubeconfig: ActingModule<object, State, Step & { path: string; text?: string }> = {
  once: true,
  async probe(_, task) {
    const run = runOf(task);
    const { view, primary, ends, found } = run.plan;
    const { kubeconfig: path, registrationAddress } = run.settings;
    const present = await readIfThere(path);
    const ours = present?.startsWith(MANAGED_LINE) ? present : undefined;
    const server = primary?.healthy
      ? primary
      : view.hosts.find((host) => isServer(host) && host.healthy && !run.removes(host.name));
    if (ends || !server) {
      const useless = ends && ours && run.plan.wipe.some(({ facts }) => facts?.data.ca === caOfKubeconfig(ours));
      return { path, present: useless ? present : undefined, wanted: undefined };
    }
    const address = apiAddress(view, server, registrationAddress, ours && addressOfKubeconfig(ours));
    if (task.check && found.length > 0) return { path, present, wanted: { address, text: '' } };
    const original = await run.reach(server.name).kubeconfig(factsOf(server));
    return { path, present, wanted: { address, text: renderKubeconfig(original, parse(path).name, server, address) } };
  },

  decide(_, { path, present, wanted }) {
    if (!wanted) return { steps: present ? [{ summary: `delete ${path}`, path }] : [] };
    const outcome = { result: { path }, show: `export KUBECONFIG=${quote(path)}` };
    if (wanted.text === present) return { ...outcome, steps: [] };
    return { ...outcome, steps: [{ summary: `write ${path}, for ${wanted.address}`, path, text: wanted.text }] };
  },

  apply: ({ path, text }) => (text === undefined ? rm(path) : save(path, text)),
};

async function save(path: string, text: string): Promise<void> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The default folder lies beside the inventory, which is likely to be in a repository.
  if (basename(folder) === '.baton') await writeFile(join(folder, '.gitignore'), '*\n');
  const draft = join(folder, `.${randomUUID()}`);
  await writeFile(draft, text, { mode: 0o600 });
  await rename(draft, path);
}
