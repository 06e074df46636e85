import { quote } from '../../connection/script.ts';
import { diagnose, UNINITIALIZED } from '../diagnosis.ts';
import { textSetting } from '../files/config.ts';
import type { HostFacts, HostView } from '../model.ts';
import { initOf } from '../remote/init/table.ts';
import { isRunning, isServer } from '../view.ts';
import type { Evidence, Finding } from './model.ts';
import { isToStay, mend, notice, problem, restart } from './remedies.ts';

/* Whether each member does its work. One fault is told for a host: the first, from which the others follow. */

export function serviceFindings(evidence: Evidence): (Finding | undefined)[] {
  return evidence.view.hosts.flatMap((host) => {
    const { facts, state } = host;
    if (!facts || state === 'rival') return [];
    const foreign = foreignInstallation(host, facts, evidence);
    if (foreign) return [foreign];
    const strays = facts.foreignUnits.map((unit) => strayUnit(host, unit));
    if (state !== 'member' || !isToStay(host)) return strays;
    const fault =
      unitFault(host, facts, evidence) ?? serverFault(host, facts, evidence) ?? nodeFault(host, facts, evidence);
    return [...strays, fault ?? bootFault(host, facts, evidence)];
  });
}

/** What the log says of a service that will not start. A stopped one's log is mostly the noise of stopping. */
export function troubleOf({ name, facts }: HostView, { inspections }: Evidence): string {
  const log = inspections.get(name)?.log;
  if (!log) return '';
  const { fatal, text } = diagnose(log);
  return fatal || facts?.service.state === 'activating' ? ` ${text}` : '';
}

function foreignInstallation(host: HostView, facts: HostFacts, { settings }: Evidence): Finding | undefined {
  const { program } = settings.distribution;
  if (facts.otherKinds.length > 0) {
    return problem('foreign', [host], `${host.name} runs ${facts.otherKinds.join(' and ')}, not ${program}.`, {
      remedy: 'Set k3s_distribution to what it runs, or take it out of the cluster group.',
    });
  }
  if (facts.role !== undefined || (host.state !== 'member' && facts.foreignUnits.length === 0)) return undefined;
  const where = facts.foreignUnits.join(', ') || facts.dataDir;
  return problem('foreign', [host], `${program} on ${host.name} runs in a way that Baton cannot adopt (${where}).`, {
    remedy: `It takes a systemd unit with a plain "${program} server" or "${program} agent" command.`,
  });
}

function strayUnit(host: HostView, unit: string): Finding {
  return problem('stray-unit', [host], `${host.name} has a second unit, ${unit}, which could start beside Baton's.`, {
    remedy: 'To remove it:',
    command: initOf(host.facts).removalCommand(unit),
    runOn: host.name,
  });
}

function unitFault(host: HostView, { service }: HostFacts, evidence: Evidence): Finding | undefined {
  const { view, settings } = evidence;
  if (service.state === 'active') return undefined;
  const what = `${settings.distribution.program} on ${host.name}`;
  const trouble = troubleOf(host, evidence);
  const waits = view.datastore === 'etcd' && !view.hosts.some(({ voting }) => voting) && isServer(host);
  if (!isRunning(service)) {
    const remedy = waits ? { remedy: 'Mend the quorum.' } : mend(host, evidence, 'To start it:');
    return problem('stopped', [host], `${what} is stopped.${trouble}`, remedy);
  }
  const remedy = waits
    ? { remedy: 'Mend the quorum.' }
    : mend(host, evidence, 'Mend the cause. To wait for the start:');
  return problem('not-starting', [host], `${what} is still ${service.state}.${trouble}`, remedy);
}

function serverFault(host: HostView, facts: HostFacts, evidence: Evidence): Finding | undefined {
  if (!isServer(host) || host.healthy) return undefined;
  if (host.voting || !facts.data.wal) {
    const cause = `The API server on ${host.name} is not ready.`;
    return problem('api-down', [host], cause, restart(host, evidence, 'If that lasts, restart the service:'));
  }
  // Where none votes, the lost quorum is the finding.
  if (!evidence.view.hosts.some(({ voting }) => voting)) return undefined;
  const why = host.member?.learner ? 'is still a learner' : 'has lost touch with the others';
  const advice = 'Ports 2379 and 2380 must be open between the servers. If they are, restart the service:';
  return problem('not-voting', [host], `The etcd member of ${host.name} ${why}.`, restart(host, evidence, advice));
}

function nodeFault(host: HostView, { config }: HostFacts, evidence: Evidence): Finding | undefined {
  const { name, node } = host;
  if (!evidence.view.live || textSetting(config, 'disable-agent') === 'true') return undefined;
  if (!node) {
    const remedy = restart(host, evidence, 'It registers one when it starts:');
    return problem(host.member ? 'member-without-node' : 'no-node', [host], `${name} runs, but has no Node.`, remedy);
  }
  if (!node.ready) {
    const remedy = /NetworkPluginNotReady/.test(node.reason)
      ? { remedy: 'Install or mend the pod network (CNI).' }
      : restart(host, evidence, 'If that lasts, restart the service:');
    return problem('not-ready', [host], `The Node of ${name} is not Ready: ${node.reason}`, remedy);
  }
  if (node.uninitialized) {
    const disabled = evidence.view.hosts.some(
      ({ facts }) => facts && textSetting(facts.config, 'disable-cloud-controller') === 'true',
    );
    const cause = disabled ? UNINITIALIZED : 'no cloud controller has initialised its Node.';
    return problem('uninitialized', [host], `${name} is not usable: ${cause}`, {
      remedy: 'The taint goes once a cloud controller runs. Where there is to be none, lift it yourself:',
      command: `kubectl --kubeconfig ${quote(evidence.settings.kubeconfig)} taint node ${quote(node.name)} node.cloudprovider.kubernetes.io/uninitialized-`,
    });
  }
  if (!node.cordonedByBaton) return undefined;
  const cause = `${name} takes no pods: a removal cordoned it, and did not finish.`;
  return problem('cordoned', [host], cause, mend(host, evidence, 'Run that removal again. To keep the host instead:'));
}

function bootFault(host: HostView, { service }: HostFacts, evidence: Evidence): Finding | undefined {
  if (service.enabled || !host.settings.startOnBoot) return undefined;
  const cause = `The service on ${host.name} is disabled, so it will not start after a reboot.`;
  return notice('not-enabled', [host], cause, mend(host, evidence, 'To enable it:'));
}
