import { lines, type Script, sh } from '../../../connection/script.ts';
import type { ServiceMoment } from '../../machine.ts';
import { modifiedAt, modifiedSection, propertiesOf, section } from '../sections.ts';

/* OpenRC calls a service started while its supervisor lives, whatever becomes of k3s. So the processes are looked at. */

/** k3s does not tell OpenRC that it is ready. After a crash, a process counts as starting until it is this old. */
const SETTLING_SECONDS = 10;
/** The init script logs this at every start. */
const START_MARK = /^Starting at (\d+)$/;

export const logFile = (name: string) => `/var/log/${name}.log`;

const valueFile = (name: string, key: string) => `/run/openrc/options/${name}/${key}`;

/** Sets $supervisor and $child to their IDs, or to 0. A child that has lost its supervisor is known by its log. */
export const findProcesses = (
  name: string,
) => sh`supervisor=$(cat /run/supervise-${name}.pid 2>/dev/null || cat /run/${name}.pid 2>/dev/null)
  grep -qs '^supervise-daemo' /proc/"\${supervisor:-0}"/comm || supervisor=0
  child=$(cat ${valueFile(name, 'child_pid')} 2>/dev/null)
  [ -e /proc/"\${child:-0}"/exe ] && { [ "$supervisor" != 0 ] || [ /proc/"$child"/fd/2 -ef ${logFile(name)} ]; } || child=0`;

export const stateSections = (name: string): Script =>
  lines([
    section(
      `state ${name}`,
      sh`${findProcesses(name)}
      echo "supervisor=$supervisor"; echo "child=$child"; echo "now=$(date +%s)"
      echo "respawns=$(cat ${valueFile(name, 'start_count')} 2>/dev/null)"
      if [ -L /run/openrc/started/${name} ]; then echo started=yes; fi
      for link in /etc/runlevels/*/${name}; do if [ -L "$link" ]; then echo enabled=yes; fi; done`,
    ),
    modifiedSection(`spawned ${name}`, valueFile(name, 'child_pid')),
  ]);

export function stateIn(sections: ReadonlyMap<string, string>, name: string): ServiceMoment & { enabled: boolean } {
  const { supervisor, child, now, respawns, started, enabled } = propertiesOf(sections.get(`state ${name}`));
  const startedAt = modifiedAt(sections.get(`spawned ${name}`));
  const crashed = Number(supervisor) > 0 && !Number(child);
  const unproven = Number(respawns) > 0 && Number(now) - startedAt < SETTLING_SECONDS;
  const running = unproven ? 'activating' : 'active';
  const stopped = started ? 'failed' : 'inactive';
  const state = Number(child) ? running : crashed ? 'activating' : stopped;
  return { state, crashed, now: Number(now), startedAt, enabled: enabled !== undefined };
}

/** Lines carry no time of their own, so this begins with the start that was the latest at `since`. */
export function logSince(log: string, since: number): string {
  const all = log.split('\n');
  const first = all.findLastIndex((line) => Number(START_MARK.exec(line)?.[1]) <= since);
  return all.filter((line, index) => index > first && !START_MARK.test(line)).join('\n');
}
