import { counts, type Scene } from '../harness/scene.ts';
import { configOf, lacksEtcd, writeFile } from '../model/config.ts';
import { VERSION } from '../model/releases.ts';
import { powerOff, powerOn, roleInUnit, start, stop } from '../model/systemd.ts';
import { FLAWS, type Flaw, freshHost, type Host, hostNamed, PATHS, type World } from '../model/world.ts';

function reboot(world: World, host: Host): void {
  powerOff(host, 'off');
  powerOn(world, host);
}

/** systemd starts it again, if it ran. */
function loseData(host: Host, kept: Host['data']): void {
  host.process = undefined;
  host.data = kept;
}

const withoutDatabase = ({ data }: Host) => ({
  ...data,
  wal: undefined,
  sqlite: undefined,
  external: undefined,
  tombstone: false,
  resetFlag: false,
});

/** As the vendor's instructions for a first server would have it: `cluster-init`, the old token, and no `server`. */
function startRival(world: World, host: Host, kept: Host['data']): void {
  // The vendor's instructions are for a server that has etcd to start.
  if (lacksEtcd(configOf(host)) || configOf(host)['datastore-endpoint']) return;
  stop(host);
  Object.assign(host, { data: kept, tampered: true, enabled: true, binary: host.binary ?? VERSION });
  writeFile(host, PATHS.join, `cluster-init: true\ntoken-file: ${PATHS.token}\n`);
  if (roleInUnit(host) !== 'server') writeFile(host, PATHS.unit, 'ExecStart=/usr/local/bin/k3s server\n');
  start(world, host);
}

const isBare = (host: Host) => !host.supervised && !host.enabled && !host.data.serverCa && !host.data.agentCa;

/** Most flaws are those of a machine that has never run k3s. */
function addFlaw(host: Host, flaw: Flaw): void {
  if (!host.flaws.includes(flaw) && (isBare(host) || flaw === 'no sudo' || flaw === 'old curl')) host.flaws.push(flaw);
}

const ON_A_RUNNING_HOST = {
  crashes: (_, host) => powerOff(host, 'off'),
  reboots: reboot,
  'is stopped': (_, host) => stop(host),
  'loses ssh': (_, host) => {
    host.link = 'no ssh';
  },
  'is cut off': (_, host) => {
    host.link = 'cut';
  },
  'loses its data': (_, host) => loseData(host, { nodePassword: host.data.nodePassword }),
  'loses its database': (_, host) => loseData(host, withoutDatabase(host)),
  'loses its token': (_, host) => {
    host.data.token &&= '';
  },
  'starts a rival': (world, host) => startRival(world, host, {}),
  'starts a rival with the same keys': (world, host) => startRival(world, host, withoutDatabase(host)),
  'is renamed': (_, host) => {
    host.hostname = `${host.name}-new`;
  },
  'gets the name of another': (_, host) => {
    const others = host.name.startsWith('w') ? ['w1', 'a'] : ['a', 'b'];
    if (isBare(host)) host.hostname = others.find((name) => name !== host.name) as string;
  },
  'gets a new address': (_, host) => {
    // Of a silent server that it has not pinned, Baton cannot know the address that etcd has.
    if (host.data.wal && !configOf(host)['node-ip']) return;
    host.address = host.address.replace('10.0.0.', '10.0.1.');
  },
  ...Object.fromEntries(FLAWS.map((flaw) => [`has: ${flaw}`, (_: World, host: Host) => addFlaw(host, flaw)])),
} satisfies Record<string, (world: World, host: Host) => void>;

const ON_ANY_HOST = {
  dies: (_, host) => powerOff(host, 'gone'),
  'comes back': (world, host) => {
    host.link = 'up';
    powerOn(world, host);
  },
  'is reimaged': (_, host) => {
    const cleared = {
      process: undefined,
      binary: undefined,
      staged: undefined,
      linked: false,
      stamp: undefined,
      lock: undefined,
      tampered: false,
      served: undefined,
    };
    Object.assign(host, freshHost(host.name, host.address), cleared);
  },
} satisfies Record<string, (world: World, host: Host) => void>;

/** A host's name and what happens to it, such as `a is reimaged`. */
export type Fault = string;

export function strike(scene: Scene, fault: Fault, indent = ''): void {
  const [, name, what] = /^(\S+) (.*)$/.exec(fault) ?? [];
  const host = hostNamed(scene.world, name);
  if (!(what in ON_ANY_HOST) && !(what in ON_A_RUNNING_HOST)) throw new Error(`The model has no fault "${what}".`);
  if (host.power !== 'on' && !(what in ON_ANY_HOST)) return;
  counts.faults++;
  scene.transcript.push(`${indent}* ${fault}`);
  scene.settled = false;
  ({ ...ON_A_RUNNING_HOST, ...ON_ANY_HOST })[what](scene.world, host);
}
