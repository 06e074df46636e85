import type { Report, RunEvent, Status } from '../engine/events.ts';
import type { Diff } from '../modules/module.ts';
import { adviceLines, COLOURS } from './messages.ts';
import { indent, linesOf, paint, printable } from './text.ts';

export type Result = Extract<RunEvent, { type: 'result' }>;

export interface Detail {
  verbosity: number;
  /** Given under `--diff`. */
  diffLines?: ((diff: Diff) => string[]) | undefined;
}

/** What a task, or one item of its loop, came to on one host, ready to print. */
export interface Entry {
  status: Status;
  /** Said in place of the status. */
  word?: string | undefined;
  host: string;
  suffix: string;
  details: string[];
}

const OUTPUT_LINES = 20;

export function entriesOf(result: Result, detail: Detail): Entry[] {
  const { status, ignored, delegate, reports } = result;
  const host = delegate && delegate !== result.host ? `${result.host} -> ${delegate}` : result.host;
  if (reports.length === 0) return [{ status, host, suffix: '', details: [] }];
  return reports.map((report) => ({
    status: report.status,
    word: report.included && 'included',
    host,
    suffix:
      (report.included ? ` ${report.included}` : '') +
      (report.item === undefined ? '' : ` => (item=${report.item})`) +
      (ignored && report.problem ? ' (ignored)' : ''),
    details: indent(detailLines(report, detail)),
  }));
}

export function entryLines({ status, word, host, suffix, details }: Entry): string[] {
  const said = word ?? (status === 'skipped' ? 'skipping' : status);
  return [COLOURS[status](printable(`${said}: [${host}]${suffix}`)), ...details];
}

function detailLines({ steps, diffs, show, problem, result }: Report, { verbosity, diffLines }: Detail): string[] {
  const json = verbosity > 0 && Object.keys(result).length > 0 && JSON.stringify(result, null, verbosity > 1 ? 2 : 0);
  return [
    ...steps.flatMap((step) => linesOf(step).map((line, index) => `${index === 0 ? '-' : ' '} ${line}`)),
    ...(diffLines ? diffs.flatMap(diffLines) : []),
    ...(show ? linesOf(show) : []),
    ...(problem ? linesOf(problem.message).map((line) => paint.red(line)) : []),
    ...(problem ? [...outputLines(result, problem.message), ...adviceLines(problem)] : []),
    ...(json ? linesOf(`=> ${json}`).map((line) => paint.dim(line)) : []),
  ];
}

/** The end of what a failed command wrote, unless the message already quotes it. */
function outputLines(result: Report['result'], message: string): string[] {
  for (const stream of ['stderr', 'stdout']) {
    const text = result[stream];
    if (typeof text !== 'string' || text.trim() === '') continue;
    if (message.includes(text.trim())) return [];
    const lines = text.trimEnd().split('\n');
    const heading =
      lines.length > OUTPUT_LINES ? `${stream} (last ${OUTPUT_LINES} lines; -v shows all):` : `${stream}:`;
    return [heading, ...indent(linesOf(lines.slice(-OUTPUT_LINES).join('\n')), 2)];
  }
  return [];
}
