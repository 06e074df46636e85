import { propertiesOf, section, wordsOf } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import type { ShellModule } from '../../module.ts';
import { inspect, linesOf, type Sections } from '../programs.ts';
import { RUNS_SYSTEMD } from './systemd.ts';

type Service = { name: string; state: string; status?: string; runlevels?: string[] | null; source: string };

const BROKEN = ['not-found', 'masked', 'failed'];

const SCRIPT = sh`if command -v rc-status >/dev/null; then
${section('openrc', sh`rc-status --nocolor --servicelist`)}
${section('runlevels', sh`rc-update show --verbose`)}
elif command -v service >/dev/null && ! command -v chkconfig >/dev/null; then
${section('sysv', sh`service --status-all`)}
fi
if ${RUNS_SYSTEMD}; then
${section('units', sh`systemctl show --all -p Id -p Names -p LoadState -p ActiveState -p SubState '*.service' || exit`)}
${section('files', sh`systemctl list-unit-files --type=service --no-legend --no-pager --plain || exit`)}
fi`;

function sysvServices(sections: Sections): Service[] {
  return Array.from(sections.get('sysv')?.matchAll(/^ *\[ ([+-]) \] +(.+)$/gm) ?? [], ([, sign, name = '']) => ({
    name,
    state: sign === '+' ? 'running' : 'stopped',
    source: 'sysv',
  }));
}

function openrcServices(sections: Sections): Service[] {
  const rows = linesOf(sections.get('runlevels')).map((line) => line.split('|'));
  const runlevels = new Map(rows.map(([name = '', levels]) => [name.trim(), wordsOf(levels)]));
  return Array.from(sections.get('openrc')?.matchAll(/^ *(\S+) +\[ *(\w+)/gm) ?? [], ([, name = '', state = '']) => {
    const levels = runlevels.get(name);
    return { name, state, runlevels: levels?.length ? levels : null, source: 'openrc' };
  });
}

/** A loaded unit is running or stopped. One that is only a file, or another's alias, has systemd's own word. */
function systemdServices(sections: Sections): Service[] {
  const units = (sections.get('units') ?? '').split('\n\n').map(propertiesOf);
  const activities = new Map(units.flatMap((unit) => wordsOf(unit.Names).map((name) => [name, unit.ActiveState])));
  const files = new Map(linesOf(sections.get('files')).map((line) => wordsOf(line) as [string, string]));
  const onDisk = Array.from(files, ([name, status]) => {
    return { name, state: name.includes('@.') ? 'unknown' : (activities.get(name) ?? 'inactive'), status };
  });
  const loaded = units.flatMap(({ Id: name, LoadState, ActiveState, SubState }) => {
    if (!name) return [];
    const status = BROKEN.find((word) => word === LoadState || word === ActiveState) ?? files.get(name) ?? ActiveState;
    return [{ name, state: SubState === 'running' ? 'running' : 'stopped', status }];
  });
  return [...onDisk, ...loaded].map((service) => ({ ...service, source: 'systemd' }));
}

export const serviceFacts: ShellModule<object, Sections> = {
  probe: (_, { shell }) => inspect(shell, [SCRIPT]),

  decide(_, sections) {
    const all = [...sysvServices(sections), ...openrcServices(sections), ...systemdServices(sections)];
    if (all.length === 0) return { steps: [], skip: 'No services were found. Listing them may need become: true.' };
    const facts = { services: Object.fromEntries(all.map((service) => [service.name, service])) };
    return { steps: [], facts, result: { ansible_facts: facts } };
  },
};
