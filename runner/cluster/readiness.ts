import { TaskError } from '../source/errors.ts';
import { diagnose, UNINITIALIZED } from './diagnosis.ts';
import type { Distribution } from './distributions/table.ts';
import { textSetting } from './files/config.ts';
import type { Kubernetes, Machine } from './machine.ts';
import type { HostFacts, HostView } from './model.ts';
import { readHealth } from './observe.ts';
import { obstacleTo, type Patience, waitFor } from './wait.ts';

const POLLS_PER_LOG = 8;

/** Follows a host from the start of its service to the point where the cluster can count on it. */
export class Readiness {
  private polls = 0;
  private watchedSince: number | undefined;
  private startedAt = 0;
  private running: HostFacts | undefined;

  /** `formerStart` is when the process started that a restart is to replace, and that does not count. */
  constructor(
    private readonly machine: Machine,
    private readonly distribution: Distribution,
    private readonly host: HostView,
    private readonly formerStart: number | undefined,
  ) {}

  /** A server is asked about itself. An agent's Node is read through `gateway`. */
  wait(patience: Patience, gateway: Kubernetes | undefined): Promise<void> {
    const pending = async () => {
      const obstacle = await obstacleTo(this.proveReady(gateway));
      if (obstacle && ++this.polls % POLLS_PER_LOG === 0) await this.failIfHopeless();
      return obstacle;
    };
    return waitFor(`${this.host.name} to be ready`, patience, pending, async () => (await this.diagnosis()).text);
  }

  private async proveReady(gateway: Kubernetes | undefined): Promise<void> {
    const facts = await this.proveActive();
    if (!gateway) {
      const { voting, apiReady } = await readHealth(this.machine, facts);
      if (facts.data.wal && !voting) throw new TaskError('its etcd member does not vote yet');
      if (!apiReady) throw new TaskError('its API server is not ready');
    }
    await this.proveNodeUsable(gateway ?? this.machine.kubernetes(facts), facts);
  }

  private async proveActive(): Promise<HostFacts> {
    const { program } = this.distribution;
    const { state, crashed, now, startedAt } = await this.machine.service();
    this.watchedSince ??= now;
    if (crashed) throw new TaskError(`${program} has exited and will be started again`);
    if (state !== 'active') throw new TaskError(`${program} is ${state}`);
    if (startedAt === this.formerStart) throw new TaskError(`${program} has yet to restart`);
    if (!this.running || startedAt !== this.startedAt) this.running = await this.machine.facts(this.host.settings);
    this.startedAt = startedAt;
    return this.running;
  }

  private async proveNodeUsable(kubernetes: Kubernetes, facts: HostFacts): Promise<void> {
    const { nodeName } = this.host;
    const node = await kubernetes.node(nodeName);
    if (!node) throw new TaskError(`there is no Node "${nodeName}" yet`);
    const networkComesLater =
      !this.distribution.bringsPodNetwork || textSetting(facts.config, 'flannel-backend') === 'none';
    if (!node.ready && !(networkComesLater && /NetworkPluginNotReady/.test(node.reason))) {
      throw new TaskError(`its Node is not Ready: ${node.reason}`);
    }
    if (node.uninitialized) {
      const disabled = textSetting(facts.config, 'disable-cloud-controller') === 'true';
      throw new TaskError(disabled ? UNINITIALIZED : 'the cloud controller has yet to initialise its Node');
    }
    // A Node reads Ready for up to a minute after its kubelet has gone.
    if ((await kubernetes.heartbeat(nodeName)) < this.startedAt * 1000) {
      throw new TaskError('its kubelet has not reported since the start');
    }
  }

  private async diagnosis() {
    return diagnose(await this.machine.log(this.watchedSince ?? 0));
  }

  private async failIfHopeless(): Promise<void> {
    const { fatal, text } = await this.diagnosis();
    if (!fatal) return;
    throw new TaskError(`${this.distribution.program} cannot start on ${this.host.name}. ${text}`, {
      remedy: 'Mend the cause and run the same command again.',
    });
  }
}
