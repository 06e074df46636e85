import { dirname } from 'node:path';
import { partsIn, writeArchive } from '../../cluster/backup/archive.ts';
import type { HostView } from '../../cluster/model.ts';
import { hasDatastore } from '../../cluster/split-roles.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';
import { prepareFolder, scratchFolder } from './context/workspace.ts';

interface Source {
  server: HostView;
  path: string;
}

/** One archive on the controller, from which the cluster can be restored when every host is gone. */
export const k3sBackup: ActingModule<object, Source, Step & Source> = {
  once: true,
  async probe(_, task) {
    const { plan, settings } = runOf(task);
    const server = plan.migrate[0] ?? plan.view.hosts.find((host) => hasDatastore(host) && host.healthy);
    if (!server) throw new TaskError('No server is healthy enough to be backed up.');
    return { server, path: plan.migrate.length > 0 ? `${settings.backup}.before-etcd` : settings.backup };
  },

  decide: (_, source) => ({
    steps: [{ summary: `write ${source.path}, from ${source.server.name}`, ...source }],
    result: { path: source.path },
  }),

  async apply({ server, path }, task) {
    const run = runOf(task);
    const facts = factsOf(server);
    const folder = await scratchFolder(task);
    const zipped = await run.reach(server.name).exportDatastore(facts, partsIn(folder));
    await prepareFolder(dirname(path));
    await writeArchive(path, folder, {
      created: new Date().toISOString(),
      distribution: run.settings.distribution.program,
      version: facts.binary.version ?? '',
      datastore: facts.data.wal ? 'etcd' : 'sqlite',
      zipped,
      ca: facts.data.ca ?? '',
      token: run.plan.view.token ?? '',
      agentToken: facts.agentToken,
      config: facts.config,
      nodes: run.plan.view.nodes.map(({ name }) => name),
    });
  },
};
