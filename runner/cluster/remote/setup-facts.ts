import { type Script, sh } from '../../connection/script.ts';
import { setupPaths } from '../distributions/paths.ts';
import { type Distribution, footprints } from '../distributions/table.ts';
import { MANAGED_LINE } from '../files/config.ts';
import { configFacts } from '../files/join.ts';
import type { Role } from '../model.ts';
import { isRunning } from '../view.ts';
import { existsSection, fileSection, propertiesOf, section, wordsOf } from './sections.ts';

/* The first look at a host: the machine, its units and its config. That says where binary and data are. */

const TOOLS = ['systemctl', 'curl', 'ip', 'sha256sum', 'flock'];

/** The unit names that other installers use. */
const unitNames = ({ program }: Distribution) => [program, `${program}-agent`, `${program}-node`];

export function setupScripts(distribution: Distribution): Script[] {
  const paths = setupPaths(distribution);
  return [
    section('uname', sh`uname -n -m`),
    section('addresses', sh`ip -o address show scope global`),
    section('routes', sh`ip -o route show default; ip -o -6 route show default`),
    section('missing', sh`for tool in ${TOOLS}; do command -v "$tool" >/dev/null || echo "$tool"; done`),
    section('curl', sh`curl -q --version`),
    ...Object.entries(footprints).map(([kind, path]) => existsSection(`kind ${kind}`, path)),
    section('units', sh`systemctl show -p Id,LoadState,ActiveState,UnitFileState,ExecStart ${unitNames(distribution)}`),
    fileSection('unit', paths.unit),
    fileSection('unit environment', `${paths.unit}.env`),
    fileSection('token', paths.token),
    sh`for file in ${paths.config} ${paths.dropIns}/*.yaml ${paths.dropIns}/*.yml; do
      ${fileSection(sh`"config $file"`, sh`"$file"`)}
    done`,
    section('now', sh`date +%s`),
  ];
}

export function parseSetup(distribution: Distribution, sections: Map<string, string>) {
  const paths = setupPaths(distribution);
  const [hostname = '', machine = ''] = wordsOf(sections.get('uname'));
  const configFiles = [...sections].flatMap(([key, text]): [string, string][] =>
    key.startsWith('config ') ? [[key.slice('config '.length), text]] : [],
  );
  const files = {
    unit: sections.get('unit'),
    config: sections.get(`config ${paths.config}`),
    join: sections.get(`config ${paths.join}`),
    token: sections.get('token')?.trim(),
  };
  const missingTools = wordsOf(sections.get('missing'));
  if (!missingTools.includes('curl') && !sections.get('curl')?.includes('HTTP2')) missingTools.push('curl with HTTP/2');
  return {
    hostname,
    machine,
    ...parseAddresses(sections.get('addresses'), sections.get('routes')),
    missingTools,
    otherKinds: Object.keys(footprints).filter((kind) => kind !== distribution.program && sections.has(`kind ${kind}`)),
    ...parseUnits(distribution, sections),
    files,
    ...configFacts(distribution, new Map(configFiles)),
    clockAhead: Number(sections.get('now')) - Date.now() / 1000,
  };
}

function parseAddresses(addressLines = '', routes = '') {
  const found = addressLines.matchAll(/^\d+: (\S+)\s+inet6? ([\da-f.:]+)/gm);
  return {
    addresses: Array.from(found, ([, device = '', address = '']) => ({ device, address })),
    routeDevice: / dev (\S+)/.exec(routes)?.[1],
  };
}

function parseUnits({ program }: Distribution, sections: Map<string, string>) {
  const units = (sections.get('units') ?? '').split('\n\n').map(propertiesOf);
  const main = units.find(({ Id }) => Id === `${program}.service`) ?? {};
  const managed = sections.get('unit')?.startsWith(MANAGED_LINE) === true;
  const [, path, role] = /path=(.*?) ; argv\[\]=.*? (server|agent) /.exec(main.ExecStart ?? '') ?? [];
  const state = main.ActiveState ?? 'inactive';
  // Another installer's unit can be overwritten only if it is at rest and keeps its data where Baton looks.
  const elsewhere = /data-dir|DATA_DIR|CONFIG_FILE|\s(--config|-c|-d)\b/;
  const harmless = !isRunning({ state }) && !elsewhere.test(`${main.ExecStart} ${sections.get('unit environment')}`);
  return {
    foreignUnits: units
      .filter((unit) => unit.LoadState === 'loaded' && !(unit === main && (managed || harmless)))
      .map(({ Id = '' }) => Id),
    role: managed ? (role as Role | undefined) : undefined,
    binaryInUnit: managed ? path : undefined,
    unitState: { state, enabled: main.UnitFileState === 'enabled' },
  };
}
