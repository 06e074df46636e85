import type { RunEvent } from '../engine/events.ts';
import { LiveView } from './live.ts';
import { messageLines, recapLines } from './messages.ts';
import { PlainView } from './plain.ts';
import type { Screen } from './screen.ts';
import type { RunningTask } from './view.ts';

export interface Reporter {
  emit(event: RunEvent): void;
  /** Resolves once everything has been handed to the screen's streams. */
  close(): Promise<void>;
}

const TICK_MS = 250;

/** Follows a run's events, and shows them live or as plain lines. */
export async function createReporter(
  screen: Screen,
  options: { live: boolean; verbosity: number; diff: boolean },
): Promise<Reporter> {
  const diffLines = options.diff ? (await import('./diffs.ts')).diffLines : undefined;
  const view = new (options.live ? LiveView : PlainView)(screen, { verbosity: options.verbosity, diffLines });
  let task: RunningTask | undefined;
  const timer = setInterval(() => task && view.tick(task), TICK_MS).unref();

  function endTask(): void {
    if (task) view.end(task);
    task = undefined;
  }

  function emit(event: RunEvent): void {
    const now = Date.now();
    switch (event.type) {
      case 'play':
        view.play(event);
        break;
      case 'task':
        endTask();
        task = {
          ...event,
          started: now,
          pending: new Map(event.hosts.map((host) => [host, { since: now }])),
          results: [],
        };
        break;
      case 'progress':
        if (task?.pending.get(event.host)?.text === event.text) break;
        task?.pending.set(event.host, { text: event.text, since: now });
        break;
      case 'result':
        if (!task) break;
        task.pending.delete(event.host);
        task.results.push(event);
        view.result(task, event);
        break;
      case 'task-end':
        endTask();
        break;
      case 'recap':
        endTask();
        screen.print(recapLines(event.tallies));
        break;
      default:
        screen.print(messageLines(event), event.type === 'notice' ? undefined : screen.stderr);
    }
  }

  return {
    emit,
    close() {
      clearInterval(timer);
      endTask();
      return screen.alone(() => {});
    },
  };
}
