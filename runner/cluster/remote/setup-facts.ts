import { type Script, sh } from '../../connection/script.ts';
import {
  ADOPTED_CONFIG,
  ADOPTED_ENVIRONMENT,
  REGISTRIES,
  SERVICE_ENVIRONMENT,
  setupPaths,
} from '../distributions/paths.ts';
import { type Distribution, footprints } from '../distributions/table.ts';
import { configFacts } from '../files/join.ts';
import type { InitName } from '../model.ts';
import { isRunning } from '../view.ts';
import type { FoundUnit } from './init/init.ts';
import { initOf, serviceOf } from './init/table.ts';
import { existsSection, heading, section, textSections, wordsOf } from './sections.ts';

/* The first look at a host: the machine, its units and its config. That says where binary and data are. */

const TOOLS = ['curl', 'ip', 'sha256sum', 'flock'];

/** The unit names that other installers use. */
const unitNames = ({ program }: Distribution) => [program, `${program}-agent`, `${program}-node`];

export function setupScripts(distribution: Distribution): Script[] {
  const paths = setupPaths(distribution);
  const units = unitNames(distribution);
  const beside = [ADOPTED_CONFIG, ADOPTED_ENVIRONMENT, SERVICE_ENVIRONMENT, REGISTRIES].map(
    (name) => `${distribution.configDir}/${name}`,
  );
  const small = [paths.config, paths.token, paths.fileList, paths.stamp, ...beside];
  return [
    section('uname', sh`uname -n -m`),
    section('addresses', sh`ip -o address show scope global`),
    // Asked for the default route, BusyBox lists them all.
    section('routes', sh`{ ip -o route show default; ip -o -6 route show default; } | grep ^default`),
    section('missing', sh`for tool in ${TOOLS}; do command -v "$tool" >/dev/null || echo "$tool"; done`),
    section('curl', sh`curl -q --version`),
    ...Object.entries(footprints).map(([kind, path]) => existsSection(`kind ${kind}`, path)),
    sh`if [ -e /run/openrc/softlevel ] && [ ! -d /run/systemd/system ]; then
      ${heading('openrc')}
      ${initOf({ init: 'openrc' }).survey(units)}
    else
      ${initOf({ init: 'systemd' }).survey(units)}
    fi`,
    textSections(sh`${small} ${paths.dropIns}/*.yaml ${paths.dropIns}/*.yml`),
    section('now', sh`date +%s`),
  ];
}

export function parseSetup(distribution: Distribution, sections: Map<string, string>) {
  const paths = setupPaths(distribution);
  const [hostname = '', machine = ''] = wordsOf(sections.get('uname'));
  const texts = new Map(
    [...sections].flatMap(([key, text]) => (key.startsWith('file ') ? [[key.slice('file '.length), text]] : [])),
  );
  const init: InitName = sections.has('openrc') ? 'openrc' : 'systemd';
  const units = { init, ...chooseUnit(distribution, initOf({ init }).unitsIn(distribution, sections, texts)) };
  const files = {
    unit: texts.get(serviceOf(distribution, units).file),
    config: texts.get(paths.config),
    join: texts.get(paths.join),
    token: texts.get(paths.token)?.trim(),
  };
  const missingTools = ['missing init', 'missing'].flatMap((name) => wordsOf(sections.get(name)));
  if (!missingTools.includes('curl') && !sections.get('curl')?.includes('HTTP2')) missingTools.push('curl with HTTP/2');
  return {
    hostname,
    machine,
    ...parseAddresses(sections.get('addresses'), sections.get('routes')),
    missingTools,
    otherKinds: Object.keys(footprints).filter((kind) => kind !== distribution.program && sections.has(`kind ${kind}`)),
    ...units,
    texts,
    files,
    ...configFacts(distribution, texts, units.foreign),
    clockAhead: Number(sections.get('now')) - Date.now() / 1000,
  };
}

function parseAddresses(addressLines = '', routes = '') {
  // Linux lists the newest IPv6 address first, which may be one that is gone by tomorrow.
  const fleeting = ([line]: RegExpExecArray) => Number(/ (temporary|deprecated) /.test(line));
  const found = [...addressLines.matchAll(/^\d+: (\S+)\s+inet6? ([\da-f.:]+).*/gm)].sort(
    (a, b) => fleeting(a) - fleeting(b),
  );
  return {
    addresses: Array.from(found, ([, device = '', address = '']) => ({ device, address })),
    routeDevice: / dev (\S+)/.exec(routes)?.[1],
  };
}

/** The role comes from the command, never from the unit's name. */
function chooseUnit(distribution: Distribution, units: readonly FoundUnit[]) {
  const weight = (unit: FoundUnit) => 4 * Number(unit.managed) + 2 * Number(isRunning(unit)) + Number(unit.enabled);
  const [main] = units.toSorted((a, b) => weight(b) - weight(a));
  const isStray = (unit: FoundUnit) => (unit === main ? !unit.read : unit.enabled || isRunning(unit));
  return {
    unitName: main?.name ?? distribution.program,
    foreign: main?.managed ? undefined : main?.read?.foreign,
    foreignUnits: units.filter(isStray).map(({ label }) => label),
    role: main?.read?.role,
    binaryInUnit: main?.read?.binary,
    unitState: { state: main?.state ?? 'inactive', enabled: main?.enabled ?? false },
  };
}
