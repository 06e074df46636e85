import { setTimeout as pause } from 'node:timers/promises';
import type { Script } from '../../../connection/script.ts';
import type { Reply } from '../../../connection/shell.ts';
import { BatonError } from '../../../source/errors.ts';
import type { TaskContext } from '../../module.ts';
import { sleep } from '../../steps.ts';

interface Watch {
  what: string;
  script: Script;
  /** What still stands in the way, once the host has answered. */
  obstacle(reply: Reply): string | undefined;
  seconds: number;
  /** How long an attempt may take at first. One that runs out doubles it, so that a slow login gets through. */
  attemptSeconds: number;
  sleepSeconds: number;
}

export const secondsSince = (start: number) => Math.floor((performance.now() - start) / 1000);

/** The reply, the reason why there is none, or undefined if the time ran out. A host that dies closes no link. */
export async function attempt(script: Script, seconds: number, task: TaskContext): Promise<Reply | string | undefined> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, task.signal]);
  const silence = pause(seconds * 1000, undefined, { signal }).catch(() => undefined);
  const reply = task.shell.run({ script }).catch((error) => {
    if (error instanceof BatonError) return error.message;
    throw error;
  });
  return Promise.race([reply, silence]).finally(() => done.abort());
}

/** Runs a script until it has the wanted answer, logging in again as often as it takes. Returns why it gave up. */
export async function keepAsking(watch: Watch, task: TaskContext): Promise<string | undefined> {
  const deadline = performance.now() + watch.seconds * 1000;
  const left = () => Math.max(deadline - performance.now(), 0) / 1000;
  for (let allowed = watch.attemptSeconds; ; ) {
    const reply = await attempt(watch.script, Math.min(allowed, Math.max(left(), 1)), task);
    const obstacle = typeof reply === 'object' ? watch.obstacle(reply) : (reply ?? 'It does not answer.');
    if (obstacle === undefined) return undefined;
    if (reply === undefined) allowed *= 2;
    if (typeof reply !== 'object') await task.reconnect();
    task.progress(`waiting for ${watch.what}: ${obstacle}`);
    await sleep(Math.min(watch.sleepSeconds, left()), task);
    if (left() === 0) return `Timed out after ${watch.seconds} s of waiting for ${watch.what}. ${obstacle}`;
  }
}
