import type { Status } from '../engine/events.ts';
import { COLOURS } from './messages.ts';
import { type Detail, type Entry, entriesOf, entryLines } from './results.ts';
import type { Screen } from './screen.ts';
import type { Activity } from './spinner.ts';
import { formatDuration, formatHosts, indent, linesOf, paint, printable } from './text.ts';
import type { EventOf, RunningTask, View } from './view.ts';

/** Most tasks are over before a spinner could be read, and drawing one would only slow them down. */
const SPIN_AFTER_MS = 200;
const MAX_ROWS = 8;
/** Worst first: the first that any host has marks the task. */
const MARKS: [Status | 'ignored', string][] = [
  ['failed', '✖'],
  ['unreachable', '✖'],
  ['ignored', '!'],
  ['changed', '●'],
  ['ok', '✔'],
  ['skipped', '↓'],
];

/** A spinner for the running task, and compact lines for each finished one. */
export class LiveView implements View {
  /** Of tasks that run side by side, the one that has run longest. */
  private running: RunningTask | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly detail: Detail,
  ) {}

  play({ name, hosts, check }: EventOf<'play'>): void {
    const note = `${formatHosts(hosts) || 'no hosts'}${check ? '; check mode, nothing is changed' : ''}`;
    this.screen.print(['', `${paint.bold(printable(name))} ${paint.dim(`(${note})`)}`]);
  }

  result(): void {}

  tick(task: RunningTask): void {
    this.running ??= task;
    if (Date.now() - task.started >= SPIN_AFTER_MS) this.screen.spin(() => this.running && activityOf(this.running));
  }

  end(task: RunningTask): void {
    if (this.running === task) this.running = undefined;
    this.screen.print(summaryLines(task, this.detail));
  }
}

const titleOf = ({ name, handler, lane }: RunningTask) =>
  printable(`${lane === undefined ? '' : `[${lane}] `}${handler ? 'Handler: ' : ''}${name}`);

/** Hosts that wait for the same thing share a row, and a failure shows before the slower hosts are done. */
export function activityOf(task: RunningTask): Activity {
  const now = Date.now();
  const rows = new Map<string, { hosts: string[]; since: number | undefined }>();
  const add = (host: string, text: string, since?: number) => {
    const row = rows.get(text) ?? { hosts: [], since };
    row.hosts.push(host);
    rows.set(text, row);
  };
  for (const { host, status, ignored } of task.results) {
    if (!ignored && (status === 'failed' || status === 'unreachable')) add(host, status);
  }
  for (const [host, { text = 'running', since }] of task.pending) add(host, text, since);

  const shown = [...rows].slice(0, MAX_ROWS).map(([text, { hosts, since }]) => {
    const time = since === undefined ? '' : ` (${formatDuration(now - since)})`;
    return `${formatHosts(hosts, 3)}${time}: ${linesOf(text).join(' ')}`;
  });
  const folded = [...rows.values()].slice(MAX_ROWS).flatMap(({ hosts }) => hosts).length;
  const count = task.hosts.length > 1 ? `${task.results.length}/${task.hosts.length} hosts, ` : '';
  return {
    title: `${titleOf(task)} ${paint.dim(`${count}${formatDuration(now - task.started)}`)}`,
    rows: folded > 0 ? [...shown, `and ${folded} more`] : shown,
  };
}

function summaryLines(task: RunningTask, detail: Detail): string[] {
  const outcomes = task.results.map(({ status, ignored }) => (ignored ? 'ignored' : status));
  const counts = MARKS.map(([status, mark]) => {
    return { status, mark, count: outcomes.filter((outcome) => outcome === status).length };
  }).filter(({ count }) => count > 0);
  const [worst] = counts;
  if (!worst || (worst.status === 'skipped' && detail.verbosity === 0)) return [];

  const elapsed = Date.now() - task.started;
  const notes = counts.map(({ status, count }) => `${count} ${status}`);
  if (elapsed >= 1000) notes.push(formatDuration(elapsed));

  const order = new Map(task.hosts.map((host, index) => [host, index]));
  const entries = task.results
    .toSorted((a, b) => (order.get(a.host) ?? 0) - (order.get(b.host) ?? 0))
    .flatMap((result) => entriesOf(result, detail))
    .filter(({ status, details }) => details.length > 0 || (status !== 'ok' && status !== 'skipped'));
  return [
    `${COLOURS[worst.status](worst.mark)} ${titleOf(task)} ${paint.dim(`(${notes.join(', ')})`)}`,
    ...indent(mergeAlike(entries).flatMap(entryLines), 2),
  ];
}

/** What several hosts have in common is said once. */
function mergeAlike(entries: Entry[]): Entry[] {
  const alike = new Map<string, { entry: Entry; hosts: Set<string> }>();
  for (const entry of entries) {
    const key = [entry.status, entry.suffix, ...entry.details].join('\n');
    const group = alike.get(key) ?? { entry, hosts: new Set() };
    group.hosts.add(entry.host);
    alike.set(key, group);
  }
  return Array.from(alike.values(), ({ entry, hosts }) => ({ ...entry, host: [...hosts].join(', ') }));
}
