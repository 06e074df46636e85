import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { BatonError } from '../../source/errors.ts';
import { type Patience, waitFor } from '../wait.ts';
import type { Init } from './init/init.ts';
import { mustRun } from './run.ts';

export async function reboot(
  shell: Shell,
  init: Init,
  reconnect: () => Promise<void>,
  patience: Patience,
): Promise<void> {
  const bootId = () =>
    mustRun(shell, 'read the boot ID', { script: sh`cat /proc/sys/kernel/random/boot_id`, timeoutSeconds: 10 });
  const before = await bootId();
  await mustRun(shell, 'reboot', { script: init.reboot, timeoutSeconds: 60 });
  await waitFor('the host to come back', patience, async () => {
    try {
      return (await bootId()) === before ? 'it has yet to go down' : undefined;
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      await reconnect();
      return error.message;
    }
  });
}
