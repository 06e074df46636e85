import { configOf, lacksApi, lacksEtcd, unknownAgentFlag } from './config.ts';
import { BROKEN_VERSION } from './releases.ts';
import { openDatastore } from './startup.ts';
import { clockOf, type Flaw, type Host, has, log, PATHS, type Process, type World } from './world.ts';

const FATAL: Partial<Record<Flaw, string>> = {
  'odd architecture': 'Exec format error',
  'no memory cgroup': 'level=fatal msg="failed to find memory cgroup (v2)"',
  'full disk': 'level=fatal msg="extracting data: no space left on device"',
  'port taken': 'level=fatal msg="listen tcp :10250: bind: address already in use"',
  'no default route': 'level=fatal msg="no default routes found"',
};

export const roleInUnit = (host: Host) =>
  /^ExecStart=\S+ (server|agent)\b/m.exec(host.files[PATHS.unit] ?? '')?.[1] as Process['role'] | undefined;

export const stampOf = ({ binary, files }: Host) => [binary, files[PATHS.unit], files[PATHS.config]];

export function start(world: World, host: Host): void {
  if (host.supervised) return;
  host.supervised = true;
  launch(world, host);
}

export function stop(host: Host): void {
  host.supervised = false;
  host.process = undefined;
}

export function exit(world: World, host: Host, lastWords: string): void {
  host.process = undefined;
  log(world, host, lastWords);
}

export function powerOff(host: Host, power: 'off' | 'gone'): void {
  stop(host);
  Object.assign(host, { power, stamp: undefined, lock: undefined });
}

export function powerOn(world: World, host: Host): void {
  if (host.power === 'on') return;
  host.power = 'on';
  if (host.enabled) start(world, host);
}

/** Runs the unit once. If the process exits, the next beat runs it again. */
export function launch(world: World, host: Host): void {
  const failure = runUnit(world, host);
  if (failure) exit(world, host, failure);
}

export function identityAtStart(host: Host): Pick<Process, 'name' | 'address'> {
  const config = configOf(host);
  return {
    name: String(config['node-name'] ?? host.hostname).toLowerCase(),
    address: String(config['node-ip'] ?? host.detected?.address ?? host.address),
  };
}

function runUnit(world: World, host: Host): string | undefined {
  const role = roleInUnit(host);
  if (!role) return void stop(host);
  if (host.data.tombstone && /^ExecStartPre=.*! -e .*\/db\/etcd\/tombstone/m.test(host.files[PATHS.unit])) {
    return 'This server was removed from etcd. Run Baton to add it again.';
  }
  if (!host.binary) return 'sha256sum: /usr/local/bin/k3s: No such file or directory';
  host.stamp = { at: clockOf(world, host), of: stampOf(host) };
  const process: Process = {
    ...identityAtStart(host),
    role,
    config: configOf(host),
    version: host.binary,
    startedAt: world.now,
    notified: false,
  };
  host.process = process;
  return obstacle(host, process) ?? (role === 'server' ? openDatastore(world, host, process) : undefined);
}

function obstacle(host: Host, { role, config, address, version }: Process): string | undefined {
  if (version === BROKEN_VERSION) return FATAL['odd architecture'];
  if (
    role === 'server' &&
    [lacksEtcd(config), lacksApi(config), config['datastore-endpoint']].filter(Boolean).length > 1
  )
    return 'level=fatal msg="invalid flag use"';
  const flag = role === 'agent' ? unknownAgentFlag(config) : undefined;
  if (flag) return `flag provided but not defined: -${flag}`;
  if (address !== host.address && address !== host.detected?.address)
    return 'level=fatal msg="bind: cannot assign requested address"';
  if (has(host, 'foreign unit') || has(host, 'runs rke2')) return FATAL['port taken'];
  return host.flaws.map((flaw) => FATAL[flaw]).find(Boolean);
}
