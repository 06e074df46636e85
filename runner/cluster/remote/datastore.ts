import { type Script, sh } from '../../connection/script.ts';
import { dataPaths, setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { portIn, snapshotFolder } from '../files/config.ts';
import type { HostFacts } from '../model.ts';

/** A command that is run by hand has to be told of the config, as the unit is. */
export const withConfig = (distribution: Distribution) =>
  sh`export ${`${distribution.program.toUpperCase()}_CONFIG_FILE=${setupPaths(distribution).config}`}`;

export function saveSnapshot(distribution: Distribution, facts: HostFacts, name: string): Script {
  const folder = snapshotFolder(facts);
  const save = sh`${facts.binary.path} etcd-snapshot save`;
  const port = portIn(facts.config);
  // Newer releases ask the running server, and look for it on the default port.
  const elsewhere = sh`$(${save} --help 2>&1 | grep -q etcd-server && echo --etcd-server=https://127.0.0.1:${port})`;
  // On a full disk, some releases report success and write nothing.
  return sh`${withConfig(distribution)}
    before=$(ls -l ${folder} 2>/dev/null | grep -v -e '\.part$' -e '^total')
    ${save} --name ${name} ${port === 6443 ? [] : elsewhere} >&2 || exit
    [ "$(ls -l ${folder} | grep -v -e '\.part$' -e '^total')" != "$before" ] ||
      { echo 'No snapshot appeared. Is the disk full?' >&2; exit 1; }`;
}

export function setDatastoreAside({ dataDir }: HostFacts, how: 'move' | 'copy'): Script {
  const { database, etcd, setAside } = dataPaths(dataDir);
  // Of etcd, `member` is all that matters, and the folder above it may be a mount point.
  return sh`if [ -d ${etcd}/member ]; then kind=etcd; set -- ${etcd}/member
    elif [ -f ${database}/state.db ]; then kind=sqlite; set -- ${database}/state.db*
    else exit 0; fi
    mkdir -p ${setAside} && to=$(mktemp -d ${setAside}/"$kind-$(date +%s)-XXXXXX") &&
    ${how === 'move' ? sh`mv` : sh`cp -a`} "$@" "$to"`;
}

/** Judged by its flag file, since some releases do the work and then never exit. */
export function resetEtcd(distribution: Distribution, { binary, dataDir }: HostFacts, seconds: number): Script {
  const { config } = setupPaths(distribution);
  return sh`log=$(timeout -k 10 ${seconds} ${binary.path} server --config ${config} --cluster-reset --server= 2>&1)
    status=$?
    [ "$status" = 0 ] || { [ "$status" -ge 124 ] && [ -e ${dataPaths(dataDir).resetFlag} ]; } ||
      { printf '%s\n' "$log" | tail -n 8 >&2; exit 1; }`;
}
