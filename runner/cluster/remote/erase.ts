import { lines, type Script, sh } from '../../connection/script.ts';
import { dataPaths, setupPaths, stagedPath, TOOL_LINKS } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { textSetting } from '../files/config.ts';
import type { HostFacts } from '../model.ts';
import { serviceOf } from './init/table.ts';
import { KUBELET_DIR } from './leftovers.ts';

const POD_FOLDERS = ['/run/flannel', '/var/lib/cni', '/var/log/containers', '/var/log/pods'];

/**
 * Defines `erase FOLDER`, which deletes all in it but the spared paths. `rm --one-file-system` would not do: it
 * follows a bind mount from the same disk.
 */
const eraseFunction = (spared: readonly string[]) => sh`spared=$(for path in ${spared}; do
    [ ! -e "$path" ] || readlink -f "$path"
  done)
  newline='
'
  sweep() {
    for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
      case "$newline$spared$newline" in
        *"$newline$entry$newline"*) ;;
        *"$newline$entry/"*) sweep "$entry" || return ;;
        *) rm -rf -- "$entry" || return ;;
      esac
    done
  }
  erase() {
    [ -d "$1" ] || return 0
    sweep "$(readlink -f "$1")" || exit
    rmdir "$1" 2>/dev/null || true
  }`;

/** What the user made, or may need to get data back. */
function userData({ dataDir, config }: HostFacts): string[] {
  const { snapshots, snapshotTokens, setAside, volumes, images, containerdTemplates } = dataPaths(dataDir);
  const moved = ['etcd-snapshot-dir', 'default-local-storage-path'].flatMap((key) => textSetting(config, key) ?? []);
  return [snapshots, snapshotTokens, setAside, volumes, images, ...containerdTemplates, ...moved];
}

/** A snapshot cannot be restored without the token that was in force when it was taken. */
function keepToken({ dataDir, config }: HostFacts): Script {
  const { snapshots, snapshotTokens, setAside, token } = dataPaths(dataDir);
  const elsewhere = textSetting(config, 'etcd-snapshot-dir') !== undefined || textSetting(config, 'etcd-s3') === 'true';
  return sh`rmdir ${snapshots} 2>/dev/null
    if [ -s ${token} ] && ${elsewhere ? sh`true` : sh`{ [ -d ${snapshots} ] || [ -d ${setAside} ]; }`}; then
      umask 077
      mkdir -p ${dataPaths(dataDir).database}
      grep -qsxFf ${token} ${snapshotTokens} || printf '%s\n' "$(cat ${token})" >>${snapshotTokens} || exit
    fi`;
}

/** Makes the host empty. A mount below these folders is the user's, and is neither entered nor removed. */
export function eraseData(
  distribution: Distribution,
  facts: HostFacts,
  mountPoints: readonly string[],
  purge: boolean,
): Script {
  const { etcd, database, volumes, images } = dataPaths(facts.dataDir);
  // The datastore may have a disk of its own. It goes first, so an interrupted wipe never leaves a member behind.
  const folders = [etcd, database, facts.dataDir, KUBELET_DIR, distribution.runDir, ...POD_FOLDERS];
  return lines([
    !purge && keepToken(facts),
    sh`rmdir ${volumes} ${images} 2>/dev/null`,
    eraseFunction([...mountPoints, ...(purge ? [] : userData(facts))]),
    ...folders.map((folder) => sh`erase ${folder}`),
    sh`rm -f ${distribution.nodePassword} ${setupPaths(distribution).kubeconfig}`,
    // k3s-ansible keeps a copy of the admin's kubeconfig, which would still open the cluster.
    sh`rm -f ${`${distribution.configDir}/k3s-copy.yaml`}`,
  ]);
}

/** Only what Baton or another installer put there. The unit goes last: while it is there, the next run knows to finish. */
export function eraseInstallation(distribution: Distribution, facts: HostFacts): Script {
  const { binary, unitName, texts } = facts;
  const { unit, config, dropIns, join, token, agentToken, fileList, stamp } = setupPaths(distribution, unitName);
  const { program, nodePassword, configDir } = distribution;
  // Image archives are kept with the user's data.
  const extras = (texts.get(fileList) ?? '')
    .split('\n')
    .filter((path) => [configDir, dropIns].some((folder) => path.startsWith(`${folder}/`)));
  const scripts = ['killall', 'uninstall', 'agent-uninstall', 'install'].map((name) => `${program}-${name}.sh`);
  return sh`cd "$(dirname ${binary.path})" 2>/dev/null && {
      for name in ${TOOL_LINKS}; do
        case $(readlink "$name") in ${program} | */${program} | ${program}-v* | */${program}-v*) rm -f "$name" ;; esac
        for copy in ${program}-v[0-9]*; do [ ! "$name" -ef "$copy" ] || rm -f "$name"; done
      done
      rm -f ${scripts} ${program}-v[0-9]*
    }
    rm -f ${[binary.path, stagedPath(binary.path), config, join, token, agentToken, ...extras, fileList, stamp, `${unit}.env`]} || exit
    rmdir ${dropIns} "$(dirname ${nodePassword})" ${configDir} 2>/dev/null
    ${serviceOf(distribution, facts).remove}`;
}
