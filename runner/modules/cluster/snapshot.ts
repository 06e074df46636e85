import { dataPaths, setupPaths } from '../../cluster/distributions/paths.ts';
import type { Distribution } from '../../cluster/distributions/table.ts';
import { portIn, textSetting } from '../../cluster/files/config.ts';
import type { HostView } from '../../cluster/model.ts';
import { sh } from '../../connection/script.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, ShellStep } from '../module.ts';
import { giveUp, runStep } from '../steps.ts';
import { factsOf, runOf } from './context/run.ts';

interface State {
  distribution: Distribution;
  server: HostView;
}

/** An etcd snapshot, on a server whose disk is going to stay. */
export const k3sSnapshot: ActingModule<{ name: string }, State, ShellStep & { server: string }> = {
  once: true,
  async probe(_, task) {
    const run = runOf(task);
    const lost = ({ name, settings }: HostView) =>
      Number(run.isIn('leave', name) || run.isIn('evict', name) || (run.plan.ends && settings.purge));
    const [server] = run.plan.view.hosts.filter(({ voting }) => voting).sort((a, b) => lost(a) - lost(b));
    if (!server) throw new TaskError('No server is healthy enough to take a snapshot.');
    return { distribution: run.settings.distribution, server };
  },

  decide({ name }, { distribution, server }) {
    const { binary, config, dataDir } = factsOf(server);
    const folder = textSetting(config, 'etcd-snapshot-dir') ?? dataPaths(dataDir).snapshots;
    const save = sh`${binary.path} etcd-snapshot save`;
    // Newer releases ask the running server, and look for it on the default port.
    const elsewhere =
      portIn(config) === 6443
        ? sh``
        : sh`$(${save} --help 2>&1 | grep -q etcd-server && echo --etcd-server=https://127.0.0.1:${portIn(config)})`;
    // On a full disk, some releases report success and write nothing.
    const script = sh`export ${`${distribution.program.toUpperCase()}_CONFIG_FILE=${setupPaths(distribution).config}`}
      before=$(ls ${folder} 2>/dev/null)
      ${save} --name ${name} ${elsewhere} >&2 || exit
      [ "$(ls ${folder} | grep -v '\.part$')" != "$before" ] || ${giveUp(`No snapshot appeared in ${folder}. Is the disk full?`)}`;
    return {
      steps: [{ summary: `save an etcd snapshot in ${folder} on ${server.name}`, script, server: server.name }],
    };
  },

  async apply(step, task) {
    const run = runOf(task);
    await runStep(run.shell(step.server), { ...step, timeoutSeconds: run.settings.timeoutSeconds });
  },
};
