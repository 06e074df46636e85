import { parseCommand } from '../harness/command.ts';
import type { Course } from '../harness/run.ts';
import { type Scene, settle, Violation } from '../harness/scene.ts';
import { edit } from './edits.ts';
import { strike } from './faults.ts';
import { begin, checkSecondRun, finish } from './operator.ts';
import { type Shape, sceneOf } from './start.ts';

export interface Episode extends Course {
  /** Faults and edits, in order. */
  before?: string[];
  /** The command follows at once, while the hosts are still reacting. */
  hurried?: boolean;
  command: string;
  preview?: boolean;
  /** The operator goes on to the next episode whether or not this one has worked. */
  abandoned?: boolean;
}

export interface History {
  shape: Shape;
  episodes: Episode[];
}

export function happen(scene: Scene, ...events: string[]): void {
  for (const event of events) if (!edit(scene, event)) strike(scene, event);
}

async function play(scene: Scene, { episodes }: History): Promise<void> {
  for (const episode of episodes) {
    happen(scene, ...(episode.before ?? []));
    if (!episode.hurried && !scene.settled) settle(scene);
    const command = parseCommand(episode.command);
    scene.course = episode;
    const first = await begin(scene, command, episode.preview);
    const isLast = episode === episodes.at(-1);
    const done = first && (isLast || !episode.abandoned) && (await finish(scene, command, first));
    if (done && isLast && done.writes.length > 0) await checkSecondRun(scene, done);
  }
}

/** What went wrong and how it came about, or undefined if nothing did. A fault in Baton itself counts too. */
export async function violationIn(history: History): Promise<{ message: string; transcript: string } | undefined> {
  const scene = await sceneOf(history.shape);
  try {
    return void (await play(scene, history));
  } catch (error) {
    const message = error instanceof Violation ? error.message : String((error as Error).stack);
    return {
      message,
      transcript: [JSON.stringify(history.shape), ...scene.transcript, `VIOLATION: ${message}`].join('\n'),
    };
  }
}
