import type { Status } from '../engine/events.ts';
import { COLOURS } from '../report/messages.ts';
import type { Detail, Result } from '../report/results.ts';
import { linesOf, printable } from '../report/text.ts';

const WORDS: Record<Status, string> = {
  ok: 'SUCCESS',
  changed: 'CHANGED',
  skipped: 'SKIPPED',
  failed: 'FAILED!',
  unreachable: 'UNREACHABLE!',
};

/** One host's result as `ansible` prints it: a command's output as it is, and anything else as JSON. */
export function resultLines(
  { host, status, reports: [report] }: Result,
  how: Pick<Detail, 'diffLines'> & { oneLine: boolean },
): string[] {
  const head = (word = WORDS[status]) => COLOURS[status](printable(`${host} | ${word}`));
  if (!report || status === 'skipped') return [head()];
  const { result, problem, diffs } = report;

  if (typeof result.rc === 'number' && typeof result.stdout === 'string') {
    const output = [result.stdout, result.stderr].filter(Boolean).join('\n') || (problem?.message ?? '');
    const start = head(`${WORDS[status].replace('!', '')} | rc=${result.rc}`);
    return how.oneLine
      ? [`${start} | ${linesOf(output).join('\\n')}`]
      : [`${start} >>`, ...(output ? linesOf(output) : [])];
  }
  const fields = {
    ...result,
    failed: undefined,
    ...(problem && { msg: [problem.message, problem.remedy].filter(Boolean).join(' ') }),
  };
  const [first, ...rest] = linesOf(JSON.stringify(fields, null, how.oneLine ? 0 : 4));
  return [...diffs.flatMap((diff) => how.diffLines?.(diff) ?? []), `${head()} => ${first}`, ...rest];
}
