import { type Script, sh } from '../../connection/script.ts';
import {
  ADOPTED_CONFIG,
  ADOPTED_ENVIRONMENT,
  REGISTRIES,
  SERVICE_ENVIRONMENT,
  setupPaths,
} from '../distributions/paths.ts';
import { type Distribution, footprints } from '../distributions/table.ts';
import { MANAGED_LINE } from '../files/config.ts';
import { readUnit } from '../files/foreign-unit.ts';
import { configFacts } from '../files/join.ts';
import { isRunning } from '../view.ts';
import { existsSection, fileSection, propertiesOf, section, wordsOf } from './sections.ts';

/* The first look at a host: the machine, its units and its config. That says where binary and data are. */

const TOOLS = ['systemctl', 'curl', 'ip', 'sha256sum', 'flock'];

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
    section('routes', sh`ip -o route show default; ip -o -6 route show default`),
    section('missing', sh`for tool in ${TOOLS}; do command -v "$tool" >/dev/null || echo "$tool"; done`),
    section('curl', sh`curl -q --version`),
    ...Object.entries(footprints).map(([kind, path]) => existsSection(`kind ${kind}`, path)),
    section(
      'units',
      sh`systemctl show -p Id,LoadState,ActiveState,UnitFileState,FragmentPath,DropInPaths,EnvironmentFiles ${units}`,
    ),
    sh`for file in ${small} ${paths.dropIns}/*.yaml ${paths.dropIns}/*.yml \
      $(systemctl show --value -p FragmentPath,DropInPaths,EnvironmentFiles ${units}); do
      ${fileSection(sh`"file $file"`, sh`"$file"`)}
    done`,
    section('now', sh`date +%s`),
  ];
}

export function parseSetup(distribution: Distribution, sections: Map<string, string>) {
  const paths = setupPaths(distribution);
  const [hostname = '', machine = ''] = wordsOf(sections.get('uname'));
  const texts = new Map(
    [...sections].flatMap(([key, text]) => (key.startsWith('file ') ? [[key.slice('file '.length), text]] : [])),
  );
  const units = parseUnits(distribution, sections.get('units') ?? '', texts);
  const files = {
    unit: texts.get(setupPaths(distribution, units.unitName).unit),
    config: texts.get(paths.config),
    join: texts.get(paths.join),
    token: texts.get(paths.token)?.trim(),
  };
  const missingTools = wordsOf(sections.get('missing'));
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
function parseUnits(distribution: Distribution, shown: string, texts: ReadonlyMap<string, string>) {
  const loaded = shown
    .split('\n\n')
    .map((block) => {
      const {
        Id = '',
        LoadState,
        ActiveState: state = 'inactive',
        UnitFileState,
        FragmentPath = '',
        DropInPaths,
      } = propertiesOf(block);
      const text = texts.get(FragmentPath) ?? '';
      const environment = Array.from(block.matchAll(/^EnvironmentFiles=(\S+)/gm), ([, path = '']) => path);
      const environmentFiles = new Map(
        environment.flatMap((path) => (texts.has(path) ? [[path, texts.get(path) ?? '']] : [])),
      );
      const dropIns = wordsOf(DropInPaths).map((path) => texts.get(path) ?? '');
      const name = Id.replace(/\.service$/, '');
      const inPlace = FragmentPath === setupPaths(distribution, name).unit;
      const read = inPlace ? readUnit(distribution, { unit: text, dropIns, environmentFiles }) : undefined;
      return {
        name,
        loaded: LoadState === 'loaded',
        state,
        enabled: UnitFileState === 'enabled',
        managed: text.startsWith(MANAGED_LINE),
        read,
      };
    })
    .filter((unit) => unit.loaded);
  const weight = (unit: (typeof loaded)[number]) =>
    4 * Number(unit.managed) + 2 * Number(isRunning(unit)) + Number(unit.enabled);
  const [main] = loaded.toSorted((a, b) => weight(b) - weight(a));
  const isStray = (unit: (typeof loaded)[number]) => (unit === main ? !unit.read : unit.enabled || isRunning(unit));
  return {
    unitName: main?.name ?? distribution.program,
    foreign: main?.managed ? undefined : main?.read?.foreign,
    foreignUnits: loaded.filter(isStray).map(({ name }) => `${name}.service`),
    role: main?.read?.role,
    binaryInUnit: main?.read?.binary,
    unitState: { state: main?.state ?? 'inactive', enabled: main?.enabled ?? false },
  };
}
