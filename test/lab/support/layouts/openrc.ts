// What the install script and xanmanning.k3s leave on a host that OpenRC has booted.
import { official } from './installer.ts';
import { BIN, file, type Leavings, type Place, UNITS } from './layout.ts';
import { xanmanning } from './xanmanning.ts';

/** The same host with a script in place of its unit. `args` takes the unit's arguments to the script's. */
function underOpenrc(left: Leavings, args: (line: string) => string, more: string[]): Leavings {
  const { service } = left;
  const { [`${UNITS}/${service}.service`]: unit, ...files } = left.files;
  const log = `/var/log/${service}.log`;
  files[`/etc/init.d/${service}`] = file('755', [
    '#!/sbin/openrc-run',
    'depend() {\n    want cgroups\n}',
    'supervisor=supervise-daemon',
    `name=${service}`,
    `command="${BIN}/k3s"`,
    `command_args="${args(unit.text.split(`ExecStart=${BIN}/k3s `)[1])} >>${log} 2>&1"`,
    ...['output_log', 'error_log'].map((name) => `${name}=${log}`),
    `pidfile="/var/run/${service}.pid"`,
    'respawn_delay=5',
    'respawn_max=0',
    ...more,
  ]);
  return { ...left, files };
}

export function officialOnOpenrc(place: Place): Leavings {
  const left = official(place);
  const environment = `/etc/rancher/k3s/${left.service}.env`;
  const { [`${UNITS}/${left.service}.service.env`]: variables, ...files } = left.files;
  const sources = ['/etc/environment', environment].map((path) => `if [ -f ${path} ]; then . ${path}; fi`);
  return underOpenrc({ ...left, files: { ...files, [environment]: variables } }, (line) => line, [
    'set -o allexport',
    ...sources,
    'set +o allexport',
  ]);
}

/** As with k3s_debug, which puts a flag before the role. */
export const xanmanningOnOpenrc = (place: Place) =>
  underOpenrc(xanmanning(place), (line) => ` --debug ${line.trim()}`, []);
