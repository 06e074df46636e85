import { setTimeout } from 'node:timers/promises';
import { Listr } from 'listr2';

export interface Activity {
  title: string;
  rows: string[];
}

const REFRESH_MS = 200;

/** Draws what is going on until `signal` is aborted, and then leaves the terminal as it was. */
export async function spin(activity: () => Activity | undefined, signal: AbortSignal): Promise<void> {
  const draw = async (_: unknown, task: { title: string; output: string }) => {
    for (let now = activity(); now && !signal.aborted; now = activity()) {
      task.title = now.title;
      task.output = now.rows.join('\n') || ' ';
      await setTimeout(REFRESH_MS, undefined, { signal }).catch(() => {});
    }
  };
  await new Listr([{ title: ' ', task: draw }], {
    // Its own handler would exit at the first Ctrl-C, in the middle of a step.
    registerSignalListeners: false,
    rendererOptions: { clearOutput: true, formatOutput: 'truncate', icon: { OUTPUT: ' ' } },
  }).run();
}
