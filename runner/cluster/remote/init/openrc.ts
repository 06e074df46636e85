import { basename } from 'node:path/posix';
import { lines, quote, sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import { InputError } from '../../../source/errors.ts';
import type { Distribution } from '../../distributions/table.ts';
import { MANAGED_LINE } from '../../files/config.ts';
import type { HostSettings, Role } from '../../model.ts';
import { readSections, section, textSections } from '../sections.ts';
import { type FoundUnit, type Init, LOG_LINES, type Service } from './init.ts';
import { findProcesses, logFile, logSince, stateIn, stateSections } from './openrc-state.ts';

const SCRIPTS = '/etc/init.d';
const HEAD = `#!/sbin/openrc-run\n${MANAGED_LINE}`;

/** The variables behind the unit lines that mean nothing to OpenRC. */
const SYSTEMD_ONLY = {
  Requires: 'k3s_service_requires',
  Wants: 'k3s_service_wants',
  Before: 'k3s_service_before',
  After: 'k3s_service_after',
  ExecStartPre: 'k3s_service_exec_start_pre_vars',
  CPUQuota: 'k3s_service_cpu_limit',
  MemoryMax: 'k3s_service_memory_limit',
};

function userLines(unit: string, { name, unitLines }: HostSettings) {
  const valuesOf = (key: string) =>
    [...unitLines.unit, ...unitLines.service].flatMap((line) =>
      line.startsWith(`${key}=`) ? line.slice(key.length + 1) : [],
    );
  const refused = Object.entries(SYSTEMD_ONLY).flatMap(([key, variable]) => (valuesOf(key).length > 0 ? variable : []));
  if (refused.length > 0) {
    throw new InputError(`${name} runs OpenRC, and only systemd can honour ${refused.join(', ')}.`, {
      remedy: `Unset that for this host. OpenRC takes its own rc_need, rc_after and rc_cgroup_settings from /etc/conf.d/${unit}.`,
    });
  }
  return {
    environmentFiles: valuesOf('EnvironmentFile').map((path) => ({
      path: path.replace(/^-/, ''),
      optional: path.startsWith('-'),
    })),
  };
}

function service(_: Distribution, name: string): Service {
  const file = `${SCRIPTS}/${name}`;
  const rotation = `/etc/logrotate.d/${name}`;
  const rules = [MANAGED_LINE, `${logFile(name)} {`, '  missingok', '  notifempty', '  copytruncate', '}'];
  const actions = {
    enable: sh`rc-update --quiet add ${name} default`,
    disable: sh`rm -f /etc/runlevels/*/${name}`,
    // After a supervisor has been killed, OpenRC goes on calling the service started.
    start: sh`{ ${findProcesses(name)}
      [ "$supervisor$child" != 00 ] || rc-service --quiet ${name} zap; } && rc-service --quiet ${name} start`,
    restart: sh`rc-service --quiet ${name} restart`,
    stop: sh`[ ! -e ${file} ] || rc-service --quiet ${name} stop`,
  };
  return {
    file,
    mode: '0755',
    template: { name: 'k3s.openrc.hbs', head: HEAD },
    userLines: (settings) => userLines(name, settings),
    register: sh`(umask 022; mkdir -p /etc/logrotate.d && printf '%s\n' ${rules} >${rotation}) && rc-update --quiet --update`,
    remove: sh`rm -f ${rotation} ${file} && rc-update --quiet --update`,
    act: (verb) => actions[verb],
    mainPid: sh`${findProcesses(name)}; echo "$child"`,
    cgroup: `(:name=openrc:/|^0::/(openrc\\.)?)${name}$`,
    readMoment: async (shell) => stateIn(await readSections(shell, [stateSections(name)]), name),
    async readLog(shell, since) {
      const sections = await readSections(shell, [section('log', sh`tail -n ${LOG_LINES} ${logFile(name)}`)]);
      return logSince(sections.get('log') ?? '', since);
    },
    restartCommand: `rc-service ${name} restart`,
  };
}

/** Another installer's script is a program, and is not read. */
function commandIn(script: string): FoundUnit['read'] {
  const [, binary, role] = /^ {2}exec (.+) (server|agent) --config /m.exec(script) ?? [];
  return binary ? { binary: splitWords(binary).join(' '), role: role as Role } : undefined;
}

export const openrc: Init = {
  service,
  survey: (names) =>
    lines([
      section('missing init', sh`command -v supervise-daemon >/dev/null || echo supervise-daemon`),
      textSections(names.map((name) => `${SCRIPTS}/${name}`)),
      ...names.map((name) => sh`if [ -f ${SCRIPTS}/${name} ]; then ${stateSections(name)}; fi`),
    ]),
  unitsIn: (_, sections, texts) =>
    [...texts].flatMap(([path, text]) => {
      if (!path.startsWith(`${SCRIPTS}/`)) return [];
      const name = basename(path);
      const { state, enabled } = stateIn(sections, name);
      const managed = text.startsWith(HEAD);
      return { name, label: path, state, enabled, managed, read: managed ? commandIn(text) : undefined };
    }),
  removalCommand: (label) => `${quote(label)} stop && rm -f /etc/runlevels/*/${quote(basename(label))} ${quote(label)}`,
  reboot: sh`setsid sh -c 'sleep 1; reboot || openrc-shutdown --reboot now' </dev/null >/dev/null 2>&1 &`,
};
