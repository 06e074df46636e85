import { writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { ANSI_ESCAPE_CODES, Listr } from 'listr2';

export interface Activity {
  title: string;
  rows: string[];
}

const REFRESH_MS = 200;

/** For a process that quits under the spinner, while listr2 holds back whatever is written to `process.stdout`. */
const showCursor = () => writeSync(process.stdout.fd, `${ANSI_ESCAPE_CODES.CURSOR_SHOW}\n`);

/** Draws what is going on until `signal` is aborted, and then leaves the terminal as it was. */
export async function spin(activity: () => Activity | undefined, signal: AbortSignal): Promise<void> {
  const draw = async (_: unknown, task: { title: string; output: string }) => {
    for (let now = activity(); now && !signal.aborted; now = activity()) {
      task.title = now.title;
      task.output = now.rows.join('\n') || ' ';
      await setTimeout(REFRESH_MS, undefined, { signal }).catch(() => {});
    }
  };
  process.once('exit', showCursor);
  await new Listr([{ title: ' ', task: draw }], {
    // Its own handler would exit at the first Ctrl-C, in the middle of a step.
    registerSignalListeners: false,
    rendererOptions: { clearOutput: true, formatOutput: 'truncate', icon: { OUTPUT: ' ' } },
  }).run();
  process.off('exit', showCursor);
}
