import { setTimeout as sleep } from 'node:timers/promises';

const REPEAT_COMPLAINT_MS = 5000;

/** Tries until `attempt` returns. There is no deadline, because k3s has none: that is one of its traps. */
export async function retry(intervalMs, attempt, complain = (_message) => {}) {
  let complainedAt = 0;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() - complainedAt > REPEAT_COMPLAINT_MS) {
        complainedAt = Date.now();
        complain(error.message);
      }
    }
    await sleep(intervalMs);
  }
}

/** Runs `pass` again and again for the life of the process, whether it fails or not. */
export async function repeat(intervalMs, pass, complain = undefined) {
  for (;;) {
    await retry(intervalMs, pass, complain);
    await sleep(intervalMs);
  }
}
