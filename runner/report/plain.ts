import { type Detail, entriesOf, entryLines, type Result } from './results.ts';
import type { Screen } from './screen.ts';
import { banner, formatDuration, formatHosts, linesOf, printable } from './text.ts';
import type { EventOf, RunningTask, View } from './view.ts';

const PROGRESS_GAP_MS = 3000;
const LONGEST_SILENCE_MS = 30_000;

/** What has been printed of one task. */
interface Trace {
  /** Undefined until the task has something to say: one that is skipped everywhere is left out. */
  lastPrinted?: number;
  skips: string[];
  said: Map<string, { text: string; at: number }>;
}

/** Lines close to Ansible's, for a pipe or a log. */
export class PlainView implements View {
  private readonly traces = new Map<RunningTask, Trace>();
  /** The task under whose heading the last lines stand. */
  private current: RunningTask | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly detail: Detail,
  ) {}

  play({ name, check }: EventOf<'play'>): void {
    this.current = undefined;
    this.screen.print(banner(`PLAY [${name}]${check ? ' [CHECK MODE]' : ''}`));
  }

  result(task: RunningTask, result: Result): void {
    const lines = entriesOf(result, this.detail).flatMap(entryLines);
    const { lastPrinted, skips } = this.traceOf(task);
    if (result.status !== 'skipped' || this.detail.verbosity > 0 || lastPrinted !== undefined) this.print(task, lines);
    else for (const line of lines) skips.push(line);
  }

  tick(task: RunningTask): void {
    const now = Date.now();
    const trace = this.traceOf(task);
    for (const [host, { text }] of task.pending) {
      const last = trace.said.get(host);
      if (text === undefined || (last && (last.text === text || now - last.at < PROGRESS_GAP_MS))) continue;
      trace.said.set(host, { text, at: now });
      this.print(task, [`waiting: [${printable(host)}] ${linesOf(text).join(' ')}`]);
    }
    const silence = now - (trace.lastPrinted ?? task.started);
    if (task.pending.size > 0 && silence >= (trace.lastPrinted === undefined ? PROGRESS_GAP_MS : LONGEST_SILENCE_MS)) {
      this.print(task, [
        `running: [${formatHosts([...task.pending.keys()])}] for ${formatDuration(now - task.started)}`,
      ]);
    }
  }

  end(task: RunningTask): void {
    this.traces.delete(task);
  }

  private traceOf(task: RunningTask): Trace {
    const trace = this.traces.get(task) ?? { skips: [], said: new Map() };
    this.traces.set(task, trace);
    return trace;
  }

  private print(task: RunningTask, lines: string[]): void {
    const { name, handler, lane, position } = task;
    const trace = this.traceOf(task);
    // Hosts that go their own ways share a heading while they are at the same task.
    const shared = lane !== undefined && this.current?.position === position && this.current.name === name;
    const heading = shared || this.current === task ? [] : banner(`${handler ? 'RUNNING HANDLER' : 'TASK'} [${name}]`);
    this.screen.print([...heading, ...trace.skips.splice(0), ...lines]);
    this.current = task;
    trace.lastPrinted = Date.now();
  }
}
