import { installer } from './installer.ts';
import {
  BIN,
  CHOSEN_TOKEN,
  CONFIG,
  DOMAIN,
  file,
  type Leavings,
  linksTo,
  type Place,
  placeholder,
  UNITS,
  unitFile,
} from './layout.ts';

const ADMIN_KUBECONFIG = '/etc/rancher/k3s/k3s.yaml';
const KUBECTL_FOR_OPS = `install -d -m 750 -o ops ~ops/.kube && install -m 600 -o ops ${ADMIN_KUBECONFIG} ~ops/.kube/config
  echo 'export KUBECONFIG=~/.kube/config # Added by k3s-ansible' >>~ops/.bashrc`;
const SPARE_KUBECONFIG = `install -m 600 ${ADMIN_KUBECONFIG} /etc/rancher/k3s/k3s-copy.yaml`;

/** It runs the installer, then adds lines to the env file, unquoted, and writes the servers' config. */
export function k3sAnsible(place: Place): Leavings {
  const { role, first, alone } = place;
  const label = ['--node-label', 'origin=k3s-ansible'];
  const proxy = `NO_PROXY=${DOMAIN}`;
  const left =
    role === 'agent'
      ? installer(place, ['--server', first.url, ...label], [proxy, `K3S_TOKEN=${CHOSEN_TOKEN}`])
      : installer(place, ['--disable', 'traefik', ...label], [proxy]);
  left.files[`${BIN}/k3s-install.sh`] = placeholder('755');
  if (role === 'agent') return left;

  left.files[CONFIG] = file('644', [
    `cluster-domain: ${DOMAIN}`,
    // A lone server gets neither, and so runs on SQLite.
    ...(alone ? [] : [role === 'first' ? 'cluster-init: true' : `server: ${first.url}`]),
    `tls-san: ${first.address}`,
    `token: ${CHOSEN_TOKEN}`,
  ]);
  return { ...left, afterStart: role === 'first' ? `${SPARE_KUBECONFIG}\n${KUBECTL_FOR_OPS}` : KUBECTL_FOR_OPS };
}

/** Before it ran the installer: its own units, with every setting in the command, and the agent's named k3s-node. */
export function earlyK3sAnsible({ role, first, fullToken }: Place): Leavings {
  const service = role === 'agent' ? 'k3s-node' : 'k3s';
  const joining = role === 'first' ? '--cluster-init' : `--server ${first.url} --token ${fullToken}`;
  const command =
    role === 'agent' ? 'agent' : `server --data-dir /var/lib/rancher/k3s --disable traefik --cluster-domain ${DOMAIN}`;
  const unit = unitFile(
    'notify',
    [`Environment=NO_PROXY=${DOMAIN}`],
    `${command} ${joining} --node-label origin=k3s-ansible`,
  );
  return {
    service,
    binary: `${BIN}/k3s`,
    links: linksTo('k3s', ['kubectl', 'crictl']),
    files: { [`${UNITS}/${service}.service`]: unit },
  };
}
