import { withAdopted } from '../../cluster/adoption.ts';
import type { Machine, Reach } from '../../cluster/machine.ts';
import { observe } from '../../cluster/observe.ts';
import type { ClusterSettings } from '../../cluster/settings.ts';
import { inspect } from '../../cluster/status/inspect.ts';
import type { Evidence } from '../../cluster/status/model.ts';
import { statusOf } from '../../cluster/status/status.ts';
import { viewOf } from '../../cluster/view.ts';
import type { ShellModule, TaskContext } from '../module.ts';
import { keepSecretsOf } from './context/assess.ts';
import { commandsFor } from './context/commands.ts';
import { settingsWithFacts } from './context/facts.ts';
import { type ClusterGroup, clusterGroup } from './context/group.ts';
import { reachFrom } from './context/reach.ts';
import { wantedFiles } from './context/wanted-files.ts';

/** Reads the whole cluster, takes no lock and writes nothing. It fails if the cluster is unhealthy. */
export const k3sStatus: ShellModule<object, Evidence> = {
  once: true,
  async probe(_, task) {
    const group = clusterGroup(task);
    const asked = await settingsOfAll(task, group);
    const reach = sideBySide(task, asked);
    const distrusted = new Set<string>();
    task.progress(`reading ${asked.hosts.length} host(s)`);
    const observation = await observe(reach, asked, { distrusted });
    const settings = withAdopted(asked, observation, distrusted);
    keepSecretsOf(settings, observation, task);
    const view = viewOf(settings, observation, distrusted);
    const inspections = view.hosts.map(
      async (host) => [host.name, await inspect(task.play.rootShell(host.name), reach(host.name), host)] as const,
    );
    return {
      view,
      settings,
      inspections: new Map(await Promise.all(inspections)),
      files: await wantedFiles(view, settings),
      commands: commandsFor(task, 'extend', group),
      now: Date.now(),
    };
  },
  decide(_, evidence) {
    const status = statusOf(evidence);
    const causes = status.findings.flatMap(({ severity, cause }) => (severity === 'problem' ? cause : []));
    const failure = ['The cluster is unhealthy.', ...causes].join('\n');
    return { steps: [], result: { status }, ...(!status.healthy && { failure }) };
  },
};

/** `--limit` only picks the cluster, and no binary is compared, so none has to be on the disk. */
async function settingsOfAll(task: TaskContext, group: ClusterGroup): Promise<ClusterSettings> {
  return settingsWithFacts({ ...task, play: { ...task.play, activeHosts: group.hosts } }, group, false);
}

/** Without a quorum each question to a server waits for its deadline. In shells of their own, they wait together. */
function sideBySide(task: TaskContext, settings: ClusterSettings): Reach {
  const through = (channel: string) =>
    reachFrom({ ...task, play: { ...task.play, rootShell: (host) => task.play.rootShell(host, channel) } }, settings);
  const [main, first, second, third] = [reachFrom(task, settings), through('1'), through('2'), through('3')];
  return (host): Machine => ({
    ...main(host),
    etcd: (facts, endpoint) =>
      Object.assign(first(host).etcd(facts, endpoint), {
        status: () => second(host).etcd(facts, endpoint).status(),
        members: () => third(host).etcd(facts, endpoint).members(),
      }),
  });
}
