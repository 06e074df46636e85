import { setTimeout } from 'node:timers/promises';
import type { ShellModule, TaskContext } from '../module.ts';

interface Args {
  minutes?: number;
  seconds?: number;
  prompt?: string;
  echo: boolean;
}

interface State {
  start: number;
  stop: number;
  answer: string;
}

/** Node's timers cannot wait for longer than about 24 days at once. */
const LONGEST_MS = 2 ** 31 - 1;

async function wait({ minutes, seconds, prompt, echo }: Args, task: TaskContext): Promise<string> {
  const duration = minutes === undefined ? seconds : minutes * 60;
  if (duration !== undefined) {
    const whole = Math.max(Math.floor(duration), 1);
    task.progress([prompt, `pausing for ${whole} s`].filter(Boolean).join('; '));
    await setTimeout(Math.min(whole * 1000, LONGEST_MS), undefined, { signal: task.signal });
    return '';
  }
  const answer = await task.ask(`${prompt ?? 'Press Enter to go on'}: `, !echo);
  if (answer === undefined) task.warn('There is no terminal at which to ask, so the run goes on.');
  else if (!echo) task.keepSecret(answer);
  return answer ?? '';
}

const stamp = (time: number) => new Date(time).toISOString().replace('T', ' ').replace('Z', '000');

export const pause: ShellModule<Args, State> = {
  once: true,
  sequential: true,

  async probe(args, task) {
    const start = Date.now();
    const answer = await wait(args, task);
    return { start, stop: Date.now(), answer };
  },

  decide({ seconds, echo }, { start, stop, answer }) {
    const elapsed = (stop - start) / 1000;
    const length = seconds === undefined ? `${(elapsed / 60).toFixed(2)} minutes` : `${elapsed.toFixed(2)} seconds`;
    const times = { start: stamp(start), stop: stamp(stop), delta: Math.floor(elapsed) };
    return {
      steps: [],
      result: { ...times, echo, rc: 0, stdout: `Paused for ${length}`, stderr: '', user_input: answer },
    };
  },
};
