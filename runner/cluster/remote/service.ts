import { type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { ServiceMoment, ServiceVerb } from '../machine.ts';
import type { HostFacts } from '../model.ts';
import { withConfig } from './datastore.ts';
import { propertiesOf, readSections, section } from './sections.ts';

const LOG_LINES = 300;

export async function readService(shell: Shell, distribution: Distribution, unit: string): Promise<ServiceMoment> {
  const sections = await readSections(shell, [
    section('unit', sh`systemctl show -p ActiveState,SubState ${unit}`),
    section('now', sh`date +%s`),
    section('started', sh`date -d "$(systemctl show --value -p ExecMainStartTimestamp ${unit})" +%s`),
    section('stamped', sh`date -r ${setupPaths(distribution).stamp} +%s.%N`),
  ]);
  const { ActiveState = 'unknown', SubState } = propertiesOf(sections.get('unit'));
  const seconds = (name: string) => Number.parseFloat(sections.get(name) ?? '') || 0;
  return {
    state: ActiveState,
    crashed: SubState === 'auto-restart',
    now: seconds('now'),
    // The stamp is the more exact, but another installer's unit writes none.
    startedAt: Math.max(seconds('started'), seconds('stamped')),
  };
}

export async function readLog(shell: Shell, unit: string, since: number): Promise<string> {
  const script = sh`journalctl --no-pager --quiet --output cat --lines ${LOG_LINES} --unit ${unit} --since @${since}`;
  return (await readSections(shell, [section('log', script)])).get('log') ?? '';
}

export function systemctl(unit: string, verb: ServiceVerb): Script {
  if (verb === 'disable' || verb === 'stop') {
    return sh`[ "$(systemctl show -p LoadState ${unit})" = LoadState=not-found ] || systemctl --quiet ${verb} ${unit}`;
  }
  // Without --no-block, systemctl waits for as long as k3s does, which can be for ever.
  return sh`systemctl daemon-reload && systemctl --quiet --no-block ${verb} ${unit}`;
}

/** One command, so that a killed run does not leave the service stopped. */
export function rotateCertificates(distribution: Distribution, { unitName, binary, dataDir }: HostFacts): Script {
  return sh`systemctl stop ${unitName} || exit
    ${withConfig(distribution)}
    ${binary.path} certificate rotate --data-dir ${dataDir} >&2
    status=$?
    ${systemctl(unitName, 'start')} && exit "$status"`;
}
