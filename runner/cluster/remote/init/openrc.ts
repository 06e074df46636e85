import { basename } from 'node:path/posix';
import { lines, quote, sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import { InputError } from '../../../source/errors.ts';
import { initScript, setupPaths } from '../../distributions/paths.ts';
import type { Distribution } from '../../distributions/table.ts';
import { MANAGED_LINE } from '../../files/config.ts';
import { readScript, SOURCED } from '../../files/foreign-script.ts';
import type { Role } from '../../model.ts';
import type { HostSettings } from '../../settings.ts';
import { readSections, section, textSections } from '../sections.ts';
import { type FoundUnit, type Init, LOG_LINES, type Service } from './init.ts';
import { findProcesses, logFile, logSince, stateIn, stateSections } from './openrc-state.ts';

const HEAD = `#!/sbin/openrc-run\n${MANAGED_LINE}`;

const settingsFile = (name: string) => `/etc/conf.d/${name}`;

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
      remedy: `Unset that for this host. OpenRC takes its own rc_need, rc_after and rc_cgroup_settings from ${settingsFile(unit)}.`,
    });
  }
  return {
    environmentFiles: valuesOf('EnvironmentFile').map((path) => ({
      path: path.replace(/^-/, ''),
      optional: path.startsWith('-'),
    })),
  };
}

function service({ configDir }: Distribution, name: string): Service {
  const file = initScript(name);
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
    // k3s's own installer keeps the token in that file.
    remove: sh`rm -f ${`${configDir}/${name}.env`}; rmdir ${configDir} 2>/dev/null
      rm -f ${rotation} ${file} && rc-update --quiet --update`,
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

function readOwnScript(distribution: Distribution, script: string): FoundUnit['read'] {
  const [binary, role, , config] = splitWords(/^ {2}exec (.+)$/m.exec(script)?.[1] ?? '');
  return binary && config === setupPaths(distribution).config ? { binary, role: role as Role } : undefined;
}

export const openrc: Init = {
  service,
  survey: (names) =>
    lines([
      section('missing init', sh`command -v supervise-daemon >/dev/null || echo supervise-daemon`),
      ...names.map(
        (name) => sh`if [ -f ${initScript(name)} ]; then
          ${textSections(sh`${initScript(name)} ${settingsFile(name)} $(sed -n ${`s|${SOURCED}|\\1|p`} ${initScript(name)})`)}
          ${stateSections(name)}
        fi`,
      ),
    ]),
  unitsIn: (distribution, sections, texts) =>
    [...texts].flatMap(([path, text]) => {
      const name = basename(path);
      if (path !== initScript(name)) return [];
      const { state, enabled } = stateIn(sections, name);
      const managed = text.startsWith(HEAD);
      const read = managed
        ? readOwnScript(distribution, text)
        : readScript(distribution, text, texts.get(settingsFile(name)) ?? '', texts);
      return { name, label: path, state, enabled, managed, read };
    }),
  removalCommand: (label) => `${quote(label)} stop && rm -f /etc/runlevels/*/${quote(basename(label))} ${quote(label)}`,
  reboot: sh`setsid sh -c 'sleep 1; reboot || openrc-shutdown --reboot now' </dev/null >/dev/null 2>&1 &`,
};
