import type { Lane, RunEvent } from '../engine/events.ts';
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
  const lanes = new Map<Lane, RunningTask>();
  const timer = setInterval(() => lanes.forEach((task) => void view.tick(task)), TICK_MS).unref();
  const taskOf = (host: string) => lanes.get(host) ?? lanes.get(undefined);

  function endTask(lane: Lane): void {
    const task = lanes.get(lane);
    if (task) view.end(task);
    lanes.delete(lane);
  }

  const endAll = () => [...lanes.keys()].forEach(endTask);

  function emit(event: RunEvent): void {
    const now = Date.now();
    switch (event.type) {
      case 'play':
        view.play(event);
        break;
      case 'task':
        endTask(event.lane);
        lanes.set(event.lane, {
          ...event,
          started: now,
          pending: new Map(event.hosts.map((host) => [host, { since: now }])),
          results: [],
        });
        break;
      case 'progress': {
        const pending = taskOf(event.host)?.pending;
        if (pending?.get(event.host)?.text !== event.text) pending?.set(event.host, { text: event.text, since: now });
        break;
      }
      case 'result': {
        const task = taskOf(event.host);
        if (!task) break;
        task.pending.delete(event.host);
        task.results.push(event);
        view.result(task, event);
        break;
      }
      case 'task-end':
        endTask(event.lane);
        break;
      case 'recap':
        endAll();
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
      endAll();
      return screen.alone(() => {});
    },
  };
}
