/** Waits until the work succeeds or fails, but no longer than this. Says whether it was in time. */
export function settlesWithin(seconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = after(seconds, () => resolve(false));
    const settled = () => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(settled, settled);
  });
}

/** Node fires at once when a delay is longer than this. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export function after(seconds: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(seconds * 1000, LONGEST_DELAY_MS));
}
