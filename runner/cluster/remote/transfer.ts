import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { chunksOf } from '../../connection/chunks.ts';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import type { Backup, Part } from '../backup/archive.ts';
import { dataPaths, setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { snapshotFolder } from '../files/config.ts';
import type { HostFacts } from '../model.ts';
import { saveSnapshot } from './datastore.ts';
import { serviceOf } from './init/table.ts';
import { mustRun } from './run.ts';

/* A server's datastore and keys, on their way to and from the controller. */

/** Some releases do not bring the authorities back from the datastore to an empty host. */
const KEYS = sh`$(ls -d tls/*-ca.crt tls/*-ca.key tls/etcd/*-ca.crt tls/etcd/*-ca.key tls/service*.key \
  cred/passwd cred/ipsec.psk cred/encryption-* token 2>/dev/null)`;

async function download(shell: Shell, from: string, to: string, timeoutSeconds: number): Promise<void> {
  const file = await open(to, 'wx', 0o600);
  const hash = createHash('sha256');
  try {
    for await (const chunk of chunksOf(shell, from, { timeoutSeconds })) {
      hash.update(chunk);
      await file.appendFile(chunk);
    }
  } finally {
    await file.close();
  }
  const sum = await mustRun(shell, `read ${from}`, {
    script: sh`[ -s ${from} ] && sha256sum <${from}`,
    timeoutSeconds,
  });
  if (!sum.startsWith(hash.digest('hex'))) throw new TaskError(`${from} did not arrive whole.`);
}

function copyDatastore(distribution: Distribution, facts: HostFacts, to: string): Script {
  if (facts.data.wal) {
    const name = `baton-backup-${Date.now()}`;
    return sh`(${saveSnapshot(distribution, facts, name)}) || exit
      for file in ${snapshotFolder(facts)}/${name}-*; do mv "$file" ${to} && echo "$file"; done`;
  }
  // While the process stands still, the database and its journal are as a crash would leave them, which SQLite can open.
  return sh`pid=$(${serviceOf(distribution, facts).mainPid})
    if [ "$pid" != 0 ]; then trap 'kill -CONT "$pid"' EXIT; trap 'exit 1' HUP INT TERM; kill -STOP "$pid"; fi
    cd ${dataPaths(facts.dataDir).database} && tar -cf ${to} state.db*`;
}

/** Returns whether the snapshot is compressed. */
export async function exportDatastore(
  shell: Shell,
  distribution: Distribution,
  facts: HostFacts,
  to: Record<Part, string>,
  timeoutSeconds: number,
) {
  const { server, transfer } = dataPaths(facts.dataDir);
  const run = (what: string, script: Script) => mustRun(shell, what, { script, timeoutSeconds });
  try {
    await run(
      'pack the keys',
      sh`rm -rf ${transfer} && mkdir -m 700 ${transfer} && cd ${server} && tar -cf ${transfer}/keys.tar ${KEYS}`,
    );
    const name = await run('copy the datastore', copyDatastore(distribution, facts, `${transfer}/datastore`));
    for (const [part, file] of Object.entries(to)) await download(shell, `${transfer}/${part}`, file, timeoutSeconds);
    return name.trim().endsWith('.zip');
  } finally {
    await run('clear up', sh`rm -rf ${transfer}`);
  }
}

/** On a stopped server whose token file holds the backup's token. */
export async function importDatastore(
  shell: Shell,
  distribution: Distribution,
  { binary, dataDir }: HostFacts,
  backup: Pick<Backup, 'files' | 'datastore' | 'zipped'>,
  seconds: number,
) {
  const { server, database, transfer, resetFlag, etcd, setAside } = dataPaths(dataDir);
  const { config, token } = setupPaths(distribution);
  const snapshot = `${transfer}/snapshot${backup.zipped ? '.zip' : ''}`;
  const run = (what: string, script: Script, file?: string) =>
    mustRun(shell, what, { script, stdin: file === undefined ? undefined : { file }, timeoutSeconds: seconds + 60 });
  // Their times are kept: k3s refuses keys that are newer than those in the datastore.
  await run(
    'put the keys back',
    sh`mkdir -p ${database} && chmod 700 ${server} && tar -xf - -C ${server}`,
    backup.files['keys.tar'],
  );
  const aside = (paths: Script) => sh`for old in ${paths}; do
    [ ! -e "$old" ] || { mkdir -p ${setAside} && mv "$old" "$(mktemp -d ${setAside}/"before-$(date +%s)-XXXXXX")"; } || exit
  done`;
  await run('set SQLite aside', aside(sh`${database}/state.db*`));
  if (backup.datastore === 'sqlite') {
    await run(
      'put SQLite back',
      lines([aside(sh`${etcd}/member`), sh`tar -xf - -C ${database}`]),
      backup.files.datastore,
    );
    return;
  }

  await run(
    'upload the snapshot',
    sh`rm -rf ${transfer} && mkdir -m 700 ${transfer} && cat >${snapshot}`,
    backup.files.datastore,
  );
  // With its agent, an old release waits for a peer that is no longer there and never exits.
  const restore = sh`${binary.path} server --config ${config} --cluster-reset --cluster-reset-restore-path ${snapshot} \
    --server= --etcd-s3=false --disable-agent`;
  await run(
    'restore the snapshot',
    sh`rm -f ${resetFlag} ${dataPaths(dataDir).tombstone}
    export ${`${distribution.program.toUpperCase()}_TOKEN`}="$(cat ${token})"
    log=$(timeout -k 10 ${seconds} ${restore} 2>&1)
    rm -rf ${transfer}
    case $log in *'restart without --cluster-reset'*) ;; *) printf '%s\n' "$log" | tail -n 8 >&2; exit 1 ;; esac`,
  );
}
