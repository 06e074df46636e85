import { BEAT, type World } from '../model/world.ts';

/* Virtual time. In the simulator's bundle these stand in for Date.now, setInterval and node:timers/promises. */

interface Timer {
  at: number;
  fire(): void;
  every?: number;
}

let world: Pick<World, 'now'> = { now: 0 };
const timers = new Set<Timer>();

export const now = () => world.now;

function add(timer: Timer): Timer {
  timers.add(timer);
  return timer;
}

/** Nothing happens between two beats, so every sleep lasts until one. */
export const setTimeout = (milliseconds: number) =>
  new Promise<void>((fire) => add({ at: world.now + milliseconds, fire }));

export const setInterval = (fire: () => void, every: number) => add({ at: world.now + every, fire, every });

export const clearInterval = (timer: Timer) => void timers.delete(timer);

/** Lets `work` run, and takes a beat whenever it can only wait. Undefined if it has not ended within `limit`. */
export async function drive<T>(
  driven: World,
  beat: () => void,
  limit: number,
  work: () => Promise<T>,
): Promise<{ value: T } | undefined> {
  world = driven;
  timers.clear();
  let ended = false;
  const result = work().finally(() => {
    ended = true;
  });
  result.catch(() => {});
  for (let waited = 0; waited < limit; waited += BEAT) {
    // No work here does I/O, so by the next turn of the event loop all of it is done or asleep.
    await new Promise(setImmediate);
    if (ended) return { value: await result };
    beat();
    for (const timer of [...timers]) {
      if (timer.at > world.now) continue;
      if (timer.every) timer.at += timer.every;
      else timers.delete(timer);
      timer.fire();
    }
  }
  return undefined;
}
