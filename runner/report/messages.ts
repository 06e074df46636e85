import type { Problem, RunEvent, Status, Tally } from '../engine/events.ts';
import { banner, formatPosition, indent, linesOf, paint, printable } from './text.ts';

export const COLOURS: Record<Status | keyof Tally, (text: string) => string> = {
  ok: paint.green,
  changed: paint.yellow,
  unreachable: paint.red,
  failed: paint.red,
  skipped: paint.cyan,
  rescued: paint.green,
  ignored: paint.yellow,
};

/** Where the problem is, and what to do about it. */
export function adviceLines({ position, remedy }: Omit<Problem, 'message'>): string[] {
  return [...(position ? [paint.dim(`in ${formatPosition(position)}`)] : []), ...(remedy ? linesOf(remedy) : [])];
}

/** A remedy that several findings share is given once. */
function findingLines(findings: readonly Problem[]): string[] {
  const firstWith = new Map(findings.toReversed().map((finding) => [finding.remedy, finding]));
  return findings.flatMap((finding) => {
    const { message, remedy, position } = finding;
    const label = paint.dim(position ? `${formatPosition(position)}:` : '-');
    return labelled(label, { message, remedy: firstWith.get(remedy) === finding ? remedy : undefined });
  });
}

function labelled(label: string, problem: Problem): string[] {
  const [first, ...rest] = linesOf(problem.message);
  const findings = findingLines(problem.findings ?? []);
  return [`${label} ${first}`, ...indent([...rest, ...adviceLines(problem), ...findings], 2)];
}

export type Message = Extract<RunEvent, { type: 'notice' | 'warning' | 'refusal' | 'error' }>;

/** What is said about the run as a whole, and not about one task on one host. */
export function messageLines(event: Message): string[] {
  switch (event.type) {
    case 'notice':
      return labelled(paint.cyan('note:'), { message: event.text, position: event.position });
    case 'warning':
      return labelled(paint.yellow('warning:'), { ...event, message: event.text });
    case 'error':
      return labelled(paint.red.bold('error:'), event.problem);
    case 'refusal': {
      const { message, remedy } = event.problem;
      const body = [...linesOf(message).map((line) => paint.bold(line)), ...(remedy ? ['', ...linesOf(remedy)] : [])];
      return [...banner('REFUSED').map((line) => paint.red.bold(line)), ...indent(body, 2)];
    }
  }
}

export function recapLines(tallies: Record<string, Tally>): string[] {
  const hosts = Object.entries(tallies);
  const width = hosts.reduce((widest, [host]) => Math.max(widest, host.length), 0);
  const rows = hosts.map(([host, tally]) => {
    const counts = (Object.keys(COLOURS) as (keyof Tally)[]).map((name) =>
      (tally[name] > 0 ? COLOURS[name] : String)(`${name}=${tally[name]}`),
    );
    return `${printable(host).padEnd(width)} : ${counts.join(' ')}`;
  });
  return [...banner('PLAY RECAP'), ...rows];
}
