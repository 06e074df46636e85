import { type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import type { RunLock } from '../machine.ts';

/*
 * The lock is an flock that a small background loop holds. The loop ends, and the kernel frees the lock, when the
 * shell that started it is gone or when no heartbeat has come for 30 s. It counts its own naps, so no clock matters.
 */

const LOCK = '/run/baton.lock';
const HEARTBEAT = `${LOCK}.heartbeat`;
const NAPS_UNTIL_STALE = 30;
/** Long enough for the loop of a run that was just killed to notice. */
const TRIES = 3;
const HELD = 75;
const timeoutSeconds = 25;

export async function lockHolder(shell: Shell): Promise<string | undefined> {
  const script = sh`[ -s ${LOCK} ] && ! flock -n -s 9 9<${LOCK} && cat ${LOCK}`;
  const { status, stdout } = await shell.run({ script, timeoutSeconds });
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** `shell` must be one that nothing else uses, or a long command would hold up the heartbeat. */
export async function takeLock(shell: Shell, owner: string): Promise<RunLock | { heldBy: string }> {
  const script = sh`umask 077
    exec 9>>${LOCK}
    tries=1
    until flock -n 9; do
      [ "$tries" -lt ${TRIES} ] || { cat ${LOCK}; exit ${HELD}; }
      tries=$((tries + 1)); sleep 1
    done
    printf '%s\n' ${owner} >${LOCK}
    (
      trap 'kill $!; exit' TERM
      naps=0
      while [ "$naps" -lt ${NAPS_UNTIL_STALE} ] && kill -0 $$; do
        if [ -s ${HEARTBEAT} ]; then : >${HEARTBEAT}; naps=0; else naps=$((naps + 1)); fi
        sleep 1 9>&- & wait
      done
    ) </dev/null >/dev/null 2>&1 &
    echo $!`;
  const { status, stdout, stderr } = await shell.run({ script, timeoutSeconds });
  const said = stdout.toString().trim();
  if (status === HELD) return { heldBy: said || 'another run' };
  if (status !== 0) throw new TaskError(`Could not take the run lock: ${stderr.toString().trim()}`);

  const stillOurs = sh`read -r holder <${LOCK} && [ "$holder" = ${owner} ] && [ /proc/${said}/fd/9 -ef ${LOCK} ]`;
  const whileOurs = async (command: Script) =>
    (await shell.run({ script: sh`${stillOurs} && ${command}`, timeoutSeconds })).status === 0;
  return {
    renew: () => whileOurs(sh`echo >${HEARTBEAT}`),
    release: async () => void (await whileOurs(sh`: >${LOCK} && kill ${said}`)),
  };
}
