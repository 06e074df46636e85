// Everything that needs the network, done before the lab cuts it off.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chooseK3s, STAND_IN } from './k3s-download.ts';
import { CACHE, IMAGE_SOURCES, KUBERNETES_VERSIONS } from './paths.ts';

export type Prepared = { engine: 'podman' | 'docker'; image: string; store: string; kubernetes: string; k3s: string };

/** Debian packages, each with a shell test of whether it is there. */
const TOOLS = {
  mmdebstrap: 'command -v mmdebstrap',
  'debian-archive-keyring':
    'test -e /usr/share/keyrings/debian-archive-trixie-stable.gpg -o -e /usr/share/keyrings/debian-archive-trixie-stable.pgp',
  'openssh-client': 'command -v ssh-keygen',
  iproute2: 'command -v ip',
  rsync: 'command -v rsync',
};
const PODMAN = {
  podman: 'command -v podman',
  runc: 'command -v runc',
  netavark: 'test -x /usr/lib/podman/netavark -o -x /usr/libexec/podman/netavark',
  iptables: 'command -v iptables',
};
/** Leaves in "$1" one kubectl, and a folder such as v1.32 for each version that follows. `latest` links to the last. */
const FETCH_KUBERNETES = `folder=$1 newest=\${!#} jobs=
  fetch() {
    micromamba create --quiet --yes --no-deps --prefix "$folder/env/$1" --override-channels -c conda-forge "\${@:2}"
  }
  for version in "\${@:2}"; do
    packages=(kubernetes-{server,node}=="$version")
    [ "$version" != "$newest" ] || packages+=(kubernetes-client=="$version")
    fetch "$version" "\${packages[@]}" & jobs+=" $!"
  done
  for job in $jobs; do wait "$job"; done
  for version in "\${@:2}"; do
    mkdir "$folder/v\${version%.*}"
    mv "$folder/env/$version"/bin/kube{-apiserver,-controller-manager,-scheduler,let} "$folder/v\${version%.*}"
  done
  mv "$folder/env/$newest/bin/kubectl" "$folder"
  ln -s "v\${newest%.*}" "$folder/latest"
  rm -r "$folder/env"`;

const holds = (test: string) => spawnSync('sh', ['-c', test], { stdio: 'ignore' }).status === 0;
const missing = (packages: Record<string, string>) => Object.keys(packages).filter((name) => !holds(packages[name]));
export const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 12);
const isRoot = process.getuid?.() === 0;
const canInstall = isRoot && holds('command -v apt-get');

/** Runs a script while no other lab runs one under the same lock. What it prints goes to standard error. */
function exclusively(lock: string, doing: string, script: string, ...args: string[]) {
  console.error(`lab: ${doing}`);
  mkdirSync(CACHE, { recursive: true });
  const argv = ['--close', join(CACHE, `${lock}.lock`), 'bash', '-euo', 'pipefail', '-c', script, 'bash', ...args];
  try {
    execFileSync('flock', argv, { stdio: ['ignore', 2, 2] });
  } catch (cause) {
    throw new Error(`${doing} failed`, { cause });
  }
}

/** Fills the folder "$1" by a script, unless that has been done. A half-made folder is made again. */
export function fillOnce(name: string, doing: string, script: string, ...args: string[]) {
  const folder = join(CACHE, name);
  const guarded = `[ -e "$1/done" ] && exit; rm -rf "$1"; mkdir "$1"; ${script}; touch "$1/done"`;
  if (!existsSync(join(folder, 'done'))) exclusively(name, doing, guarded, folder, ...args);
  return folder;
}

function chooseEngine(): Prepared['engine'] {
  if (canInstall || (isRoot && missing(PODMAN).length === 0)) return 'podman';
  if (holds('docker info')) return 'docker';
  throw new Error(isRoot ? `install ${missing(PODMAN)[0]}` : 'run this as root, which Podman needs, or install Docker');
}

function install(packages: Record<string, string>) {
  const names = missing(packages);
  if (names.length === 0) return;
  if (!canInstall) throw new Error(`install ${names[0]}`);
  // Some unrelated source may fail to update; the install says whether that matters.
  const script = `apt-get -qq update || true
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "$@" >/dev/null`;
  exclusively('apt', `installing ${names.join(', ')}`, script, ...names);
}

function fetchKubernetes() {
  const versions = Object.values(KUBERNETES_VERSIONS);
  const name = `kubernetes-${digest(FETCH_KUBERNETES + versions)}`;
  if (!existsSync(join(CACHE, name, 'done')) && !holds('command -v micromamba')) {
    throw new Error('install micromamba, which fetches the Kubernetes programs from conda-forge');
  }
  return fillOnce(name, 'fetching Kubernetes', FETCH_KUBERNETES, ...versions);
}

function buildImage(engine: Prepared['engine']) {
  const sources = ['build.sh', 'customize.sh'].map((file) => join(IMAGE_SOURCES, file));
  const recipe = digest(sources.map((file) => readFileSync(file, 'utf8')).join(''));
  const image = `localhost/baton-lab-host:${recipe}`;
  // Podman gets a store for this image alone, which every lab then reads and none writes.
  const importer = {
    podman:
      'unshare --mount podman --root "$1/store" --runroot "$run" --tmpdir "$run" --network-config-dir "$run" --storage-driver overlay --events-backend none import --quiet',
    docker: 'docker import',
  }[engine];
  const script = `run=$(mktemp -d); sh "$2" | ${importer} - "$3" >/dev/null; rm -rf "$run"`;
  const folder = fillOnce(`${engine}-${recipe}`, 'building the host image', script, sources[0], image);
  return { image, store: join(folder, 'store') };
}

/** Debian packages that only some hosts get. */
const PACKAGE_SETS = { firewalls: 'ufw,firewalld,nftables', postgres: 'postgresql-17' };
export type PackageSet = keyof typeof PACKAGE_SETS;

export function packageArchive(set: PackageSet) {
  const script = join(IMAGE_SOURCES, 'unpack.sh');
  const name = `${set}-${digest(readFileSync(script, 'utf8') + PACKAGE_SETS[set])}`;
  const folder = fillOnce(name, `fetching ${set}`, 'sh "$2" "$3" "$1/files.tar"', script, PACKAGE_SETS[set]);
  return join(folder, 'files.tar');
}

function prepareEngine() {
  const engine = chooseEngine();
  install(engine === 'podman' ? { ...PODMAN, ...TOOLS } : TOOLS);
  return engine;
}

/** The host image as a folder, to be read only. */
export function imageTree() {
  if (prepareEngine() !== 'podman') throw new Error('extra packages and Ansible need Podman, and so root');
  const layers = join(buildImage('podman').store, 'overlay');
  return join(layers, readdirSync(layers).filter((name) => /^[0-9a-f]{64}$/.test(name))[0], 'diff');
}

/** A folder of all that installing these Debian packages changes in the image. The first call needs the network. */
export function packageLayer(packages: string[]) {
  const script = join(IMAGE_SOURCES, 'layer.sh');
  const tree = imageTree();
  const names = [...new Set(packages)].sort();
  const name = `layer-${digest(readFileSync(script, 'utf8') + tree + names)}`;
  const build = `unshare --mount --pid --fork sh "$2" "$1" "\${@:3}"`;
  return join(fillOnce(name, `installing ${names.join(', ')} for hosts`, build, script, tree, ...names), 'files');
}

export async function prepare(): Promise<Prepared> {
  const engine = prepareEngine();
  const k3s = await chooseK3s(process.env);
  packageArchive('firewalls');
  if (k3s !== STAND_IN) packageArchive('postgres');
  return { engine, kubernetes: fetchKubernetes(), ...buildImage(engine), k3s };
}
