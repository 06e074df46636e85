import { once } from 'node:events';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { sha256 } from '../config/token.ts';
import { embed, run } from '../system/children.ts';
import { link, write } from '../system/files.ts';
import { log } from '../system/log.ts';
import { BUNDLE, CONTAINERD_SOCKET, tool } from '../system/paths.ts';
import { retry } from '../system/wait.ts';

const SHIM = 'containerd-shim-runc-v2';

// Plain copies work on any file system, so the data dir can be anywhere in a container.
const SNAPSHOTTER = 'native';

/** Shims must run from the data dir, because that path is how a clean-up finds them. */
function unpackShim(dataDir) {
  const release = `${dataDir}/data/${sha256(process.env.STAND_IN_VERSION)}`;
  const shim = `${release}/bin/${SHIM}`;
  if (!existsSync(shim)) {
    mkdirSync(dirname(shim), { recursive: true });
    copyFileSync(tool(SHIM), `${shim}-tmp`);
    renameSync(`${shim}-tmp`, shim);
  }
  link(release, `${dataDir}/data/current`);
  return dirname(shim);
}

function writeNetwork(folder, clusterCidr) {
  const ipam = { type: 'host-local', subnet: clusterCidr.replace(/\/\d+$/, clusterCidr.includes(':') ? '/64' : '/24') };
  const network = {
    cniVersion: '1.0.0',
    name: 'cbr0',
    plugins: [{ type: 'bridge', bridge: 'cni0', isGateway: true, ipam }],
  };
  write(`${folder}/10-flannel.conflist`, JSON.stringify(network));
}

const configuration = (dir, pauseImage) => `version = 2
root = "${dir}/containerd"
state = "${dirname(CONTAINERD_SOCKET)}"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[grpc]
  address = "${CONTAINERD_SOCKET}"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${pauseImage}"
  restrict_oom_score_adj = true
  disable_apparmor = true
  containerd.snapshotter = "${SNAPSHOTTER}"
  cni.bin_dir = "${BUNDLE}/cni"
  cni.conf_dir = "${dir}/etc/cni/net.d"
`;

/** With no registry to pull from, the bundle's images are imported along with the user's. */
async function importImages(dir) {
  for (const folder of [`${BUNDLE}/images`, `${dir}/images`].filter((path) => existsSync(path))) {
    for (const path of readdirSync(folder).map((name) => `${folder}/${name}`)) {
      const args = ['-a', CONTAINERD_SOCKET, '-n', 'k8s.io', 'images', 'import', '--snapshotter', SNAPSHOTTER, path];
      await run(tool('ctr'), args).then(
        () => log.info(`Imported images from ${path}`),
        ({ message }) => log.error(`Error encountered while importing ${path}: ${message}`),
      );
    }
  }
}

export async function startContainerd(settings, cluster) {
  const dir = `${settings['data-dir']}/agent`;
  if (cluster['flannel-backend'] !== 'none') writeNetwork(`${dir}/etc/cni/net.d`, cluster['cluster-cidr'][0]);
  const pauseImage = settings['pause-image'] || 'lab.test/busybox:1';
  const config = write(`${dir}/etc/containerd/config.toml`, configuration(dir, pauseImage));
  const logFile = write(`${dir}/containerd/containerd.log`, '');
  embed('containerd', ['--config', config, '--log-level', 'warn'], {
    env: { PATH: `${unpackShim(settings['data-dir'])}:${BUNDLE}/bin:${process.env.PATH}` },
    onLine: (line) => appendFileSync(logFile, `${line}\n`),
  });
  await retry(100, async () => {
    const socket = connect(CONTAINERD_SOCKET);
    await once(socket, 'connect');
    socket.destroy();
  });
  log.info('containerd is now running');
  await importImages(dir);
}
