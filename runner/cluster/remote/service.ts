import { type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { ServiceMoment, ServiceVerb } from '../machine.ts';
import { propertiesOf, readSections, section } from './sections.ts';

const LOG_LINES = 300;

export async function readService(shell: Shell, distribution: Distribution): Promise<ServiceMoment> {
  const sections = await readSections(shell, [
    section('unit', sh`systemctl show -p ActiveState,SubState ${distribution.program}`),
    section('now', sh`date +%s`),
    section('started', sh`date -r ${setupPaths(distribution).stamp} +%s.%N`),
  ]);
  const { ActiveState = 'unknown', SubState } = propertiesOf(sections.get('unit'));
  const seconds = (name: string) => Number.parseFloat(sections.get(name) ?? '') || 0;
  return {
    state: ActiveState,
    crashed: SubState === 'auto-restart',
    now: seconds('now'),
    startedAt: seconds('started'),
  };
}

export async function readLog(shell: Shell, { program }: Distribution, since: number): Promise<string> {
  const script = sh`journalctl --no-pager --quiet --output cat --lines ${LOG_LINES} --unit ${program} --since @${since}`;
  return (await readSections(shell, [section('log', script)])).get('log') ?? '';
}

export function systemctl({ program }: Distribution, verb: ServiceVerb): Script {
  if (verb === 'disable' || verb === 'stop') {
    return sh`[ "$(systemctl show -p LoadState ${program})" = LoadState=not-found ] || systemctl --quiet ${verb} ${program}`;
  }
  // Without --no-block, systemctl waits for as long as k3s does, which can be for ever.
  return sh`systemctl daemon-reload && systemctl --quiet --no-block ${verb} ${program}`;
}
