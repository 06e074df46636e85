import { TaskError } from '../source/errors.ts';
import { diagnose, NO_QUORUM, OLD_PASSWORD, UNINITIALIZED } from './diagnosis.ts';
import type { Distribution } from './distributions/table.ts';
import { orNothing } from './errors.ts';
import { textSetting } from './files/config.ts';
import type { Kubernetes, Machine } from './machine.ts';
import type { HostFacts, HostView } from './model.ts';
import { readHealth } from './observe.ts';
import { hasApi } from './split-roles.ts';
import { isServer } from './view.ts';
import { obstacleTo, type Patience, waitFor } from './wait.ts';

const POLLS_PER_LOG = 8;

/** Follows a host from the start of its service to the point where the cluster can count on it. */
export class Readiness {
  private polls = 0;
  private watchedSince: number | undefined;
  private startedAt = 0;
  private lacksVote = false;
  private running: HostFacts | undefined;

  /** `formerStart` is when the process started that a restart is to replace, and that does not count. */
  constructor(
    private readonly machine: Machine,
    private readonly distribution: Distribution,
    private readonly host: HostView,
    private readonly formerStart: number | undefined,
  ) {}

  /** A host without an API server has its Node read through `gateway`. etcd may have to be ready before there is one. */
  wait(patience: Patience, gateway: Kubernetes | undefined): Promise<void> {
    const pending = async () => {
      const obstacle = await obstacleTo(this.proveReady(gateway));
      if (obstacle && ++this.polls % POLLS_PER_LOG === 0) await this.actOnLog(gateway);
      return obstacle;
    };
    return waitFor(`${this.host.name} to be ready`, patience, pending, async () => (await this.diagnosis()).text);
  }

  private async proveReady(gateway: Kubernetes | undefined): Promise<void> {
    const facts = await this.proveActive();
    if (isServer(this.host)) {
      const { voting, apiReady } = await readHealth(this.machine, facts);
      this.lacksVote = facts.data.wal !== undefined && !voting;
      if (this.lacksVote) throw new TaskError('its etcd member does not vote yet');
      if (hasApi(this.host) && !apiReady) throw new TaskError('its API server is not ready');
    }
    const kubernetes = this.kubernetes(gateway);
    if (kubernetes) await this.proveNodeUsable(kubernetes, facts);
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
    return diagnose(await this.machine.log(this.watchedSince ?? 0), this.lacksVote ? NO_QUORUM : undefined);
  }

  private kubernetes(gateway: Kubernetes | undefined): Kubernetes | undefined {
    return hasApi(this.host) ? this.running && this.machine.kubernetes(this.running) : gateway;
  }

  /** An interrupted restore leaves the passwords of the machines as they were. No running machine is pushed out. */
  private async forgetOldPassword(kubernetes: Kubernetes | undefined): Promise<void> {
    const { nodeName } = this.host;
    if (kubernetes && !(await kubernetes.node(nodeName))?.ready) await kubernetes.deleteNodePassword(nodeName);
  }

  private async actOnLog(gateway: Kubernetes | undefined): Promise<void> {
    const { fatal, text } = await this.diagnosis();
    if (text.includes(OLD_PASSWORD) && this.host.settings.inLimit)
      await orNothing(this.forgetOldPassword(this.kubernetes(gateway)));
    if (!fatal) return;
    throw new TaskError(`${this.distribution.program} cannot start on ${this.host.name}. ${text}`, {
      remedy: 'Mend the cause and run the same command again.',
    });
  }
}
