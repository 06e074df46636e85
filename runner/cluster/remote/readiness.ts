import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { diagnose } from '../diagnosis.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { textSetting } from '../files/config.ts';
import type { HostFacts, HostView } from '../model.ts';
import { readHealth } from '../observe/cluster.ts';
import { readHost } from '../observe/host.ts';
import { obstacleTo, type Patience, waitFor } from '../wait.ts';
import { Kubernetes } from './kubernetes.ts';
import { propertiesOf, readSections, section } from './sections.ts';

const LOG_LINES = 300;
const POLLS_PER_LOG = 8;

/** Follows a host from the start of its service to the point where the cluster can count on it. */
export class Readiness {
  private polls = 0;
  /** By the host's own clock, in seconds, which is also the clock of its log and of its kubelet's lease. */
  private watchedSince: string | undefined;
  private startedAt = 0;
  private running: HostFacts | undefined;

  /** `restarting` says that the service was told to pick up new files, so the process before does not count. */
  constructor(
    private readonly shell: Shell,
    private readonly distribution: Distribution,
    private readonly host: HostView,
    private readonly restarting: boolean,
  ) {}

  /** A server is asked about itself. An agent's Node is read through `gateway`. */
  wait(patience: Patience, gateway: Kubernetes | undefined): Promise<void> {
    const pending = async () => {
      const obstacle = (await this.serviceObstacle()) ?? (await this.clusterObstacle(gateway));
      if (obstacle && ++this.polls % POLLS_PER_LOG === 0) await this.failIfHopeless();
      return obstacle;
    };
    return waitFor(`${this.host.name} to be ready`, patience, pending, async () => (await this.diagnosis()).text);
  }

  private async serviceObstacle(): Promise<string | undefined> {
    const { program } = this.distribution;
    const sections = await readSections(this.shell, [
      section('unit', sh`systemctl show -p ActiveState,SubState ${program}`),
      section('now', sh`date +%s`),
      section('started', sh`stat -c %Y ${setupPaths(this.distribution).stamp}`),
    ]);
    this.watchedSince ??= sections.get('now')?.trim();
    const { ActiveState, SubState } = propertiesOf(sections.get('unit'));
    if (SubState === 'auto-restart') return `${program} has exited and will be started again`;
    if (ActiveState !== 'active') return `${program} is ${ActiveState}`;
    const startedAt = Number(sections.get('started'));
    if (!this.running || startedAt !== this.startedAt) {
      this.running = await readHost(this.shell, this.distribution, this.host.settings);
      this.startedAt = startedAt;
    }
    if (!this.restarting || !this.running.service.outdated) return undefined;
    this.running = undefined;
    return `${program} has yet to restart`;
  }

  private async clusterObstacle(gateway: Kubernetes | undefined): Promise<string | undefined> {
    const facts = this.running as HostFacts;
    if (!gateway) {
      const { voting, apiReady } = await readHealth(this.shell, this.distribution, facts);
      if (facts.data.wal && !voting) return 'its etcd member does not vote yet';
      if (!apiReady) return 'its API server is not ready';
    }
    let obstacle: string | undefined;
    const kubernetes = gateway ?? new Kubernetes(this.shell, this.distribution, facts);
    const asking = this.nodeObstacle(kubernetes, facts).then((found) => {
      obstacle = found;
    });
    return (await obstacleTo(asking)) ?? obstacle;
  }

  private async nodeObstacle(kubernetes: Kubernetes, facts: HostFacts): Promise<string | undefined> {
    const { nodeName } = this.host;
    const node = await kubernetes.node(nodeName);
    if (!node) return `there is no Node "${nodeName}" yet`;
    const networkComesLater =
      !this.distribution.bringsPodNetwork || textSetting(facts.config, 'flannel-backend') === 'none';
    if (!node.ready && !(networkComesLater && /NetworkPluginNotReady/.test(node.reason))) {
      return `its Node is not Ready: ${node.reason}`;
    }
    // A Node reads Ready for up to a minute after its kubelet has gone.
    const renewed = (await kubernetes.heartbeat(nodeName)) >= (this.startedAt + 1) * 1000;
    return renewed ? undefined : 'its kubelet has not reported since the start';
  }

  private async diagnosis() {
    const script = sh`journalctl --no-pager --quiet --output cat --lines ${LOG_LINES} \
      --unit ${this.distribution.program} --since @${this.watchedSince ?? 0}`;
    return diagnose((await readSections(this.shell, [section('log', script)])).get('log') ?? '');
  }

  private async failIfHopeless(): Promise<void> {
    const { fatal, text } = await this.diagnosis();
    if (!fatal) return;
    throw new TaskError(`${this.distribution.program} cannot start on ${this.host.name}. ${text}`, {
      remedy: 'Mend the cause and run the same command again.',
    });
  }
}
