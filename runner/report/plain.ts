import { type Detail, entriesOf, entryLines, type Result } from './results.ts';
import type { Screen } from './screen.ts';
import { banner, formatDuration, formatHosts, linesOf, printable } from './text.ts';
import type { EventOf, RunningTask, View } from './view.ts';

const PROGRESS_GAP_MS = 3000;
const LONGEST_SILENCE_MS = 30_000;

/** Lines close to Ansible's, for a pipe or a log. */
export class PlainView implements View {
  /** Undefined until the task has something to say: one that is skipped everywhere is left out. */
  private lastPrinted: number | undefined;
  private skips: string[] = [];
  private readonly said = new Map<string, { text: string; at: number }>();

  constructor(
    private readonly screen: Screen,
    private readonly detail: Detail,
  ) {}

  play({ name, check }: EventOf<'play'>): void {
    this.screen.print(banner(`PLAY [${name}]${check ? ' [CHECK MODE]' : ''}`));
  }

  result(task: RunningTask, result: Result): void {
    const lines = entriesOf(result, this.detail).flatMap(entryLines);
    if (result.status !== 'skipped' || this.detail.verbosity > 0 || this.lastPrinted !== undefined) {
      this.print(task, lines);
    } else for (const line of lines) this.skips.push(line);
  }

  tick(task: RunningTask): void {
    const now = Date.now();
    for (const [host, { text }] of task.pending) {
      const last = this.said.get(host);
      if (text === undefined || (last && (last.text === text || now - last.at < PROGRESS_GAP_MS))) continue;
      this.said.set(host, { text, at: now });
      this.print(task, [`waiting: [${printable(host)}] ${linesOf(text).join(' ')}`]);
    }
    const silence = now - (this.lastPrinted ?? task.started);
    if (task.pending.size > 0 && silence >= (this.lastPrinted === undefined ? PROGRESS_GAP_MS : LONGEST_SILENCE_MS)) {
      this.print(task, [
        `running: [${formatHosts([...task.pending.keys()])}] for ${formatDuration(now - task.started)}`,
      ]);
    }
  }

  end(): void {
    this.lastPrinted = undefined;
    this.skips = [];
    this.said.clear();
  }

  private print({ name, handler }: RunningTask, lines: string[]): void {
    const heading = () => [...banner(`${handler ? 'RUNNING HANDLER' : 'TASK'} [${name}]`), ...this.skips];
    this.screen.print(this.lastPrinted === undefined ? [...heading(), ...lines] : lines);
    this.lastPrinted = Date.now();
  }
}
