import { snapshotFolder } from '../../cluster/files/config.ts';
import type { HostView } from '../../cluster/model.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';

/** An etcd snapshot, on a server whose disk is going to stay. */
export const k3sSnapshot: ActingModule<{ name: string }, HostView, Step & { server: HostView; name: string }> = {
  once: true,
  async probe(_, task) {
    const run = runOf(task);
    const lost = ({ name, settings }: HostView) => Number(run.removes(name) || (run.plan.ends && settings.purge));
    const servers = run.plan.view.hosts.filter(({ voting, healthy }) => voting && healthy);
    const [server] = servers.sort((a, b) => lost(a) - lost(b));
    if (!server) throw new TaskError('No server is healthy enough to take a snapshot.');
    return server;
  },

  decide: ({ name }, server) => ({
    steps: [{ summary: `save an etcd snapshot in ${snapshotFolder(factsOf(server))} on ${server.name}`, server, name }],
  }),

  apply: ({ server, name }, task) => runOf(task).reach(server.name).saveSnapshot(factsOf(server), name),
};
