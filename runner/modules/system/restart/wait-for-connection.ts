import { sh } from '../../../connection/script.ts';
import type { ActingModule, Step } from '../../module.ts';
import { sleep } from '../../steps.ts';
import { keepAsking, secondsSince } from './patience.ts';

interface Args {
  connect_timeout: number;
  delay: number;
  sleep: number;
  timeout: number;
}

const SHORTEST_SLEEP_SECONDS = 0.1;

export const waitForConnection: ActingModule<Args, { check: boolean }, Step & { args: Args }> = {
  probe: async (_, { check }) => ({ check }),

  decide(args, { check }) {
    if (check) return { steps: [], skip: 'Check mode waits for nothing.' };
    return { steps: [{ summary: 'wait for a connection', args }] };
  },

  async apply({ args }, task) {
    const start = performance.now();
    await sleep(args.delay, task);
    const failure = await keepAsking(
      {
        ...{ what: 'a connection', script: sh`:`, obstacle: () => undefined },
        ...{ seconds: args.timeout, attemptSeconds: args.connect_timeout },
        sleepSeconds: Math.max(args.sleep, SHORTEST_SLEEP_SECONDS),
      },
      task,
    );
    return { unchanged: true, failure, result: { elapsed: secondsSince(start) } };
  },
};
