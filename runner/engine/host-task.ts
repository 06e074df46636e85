import type { Loop } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import type { Dict } from '../source/value.ts';
import { UndefinedError } from '../template/index.ts';
import { attempt, pause, skipIfUnmet } from './attempt.ts';
import type { Report } from './events.ts';
import { itemsOf } from './items.ts';
import { withVariables } from './scope.ts';
import { type Act, setVariable, type Turn } from './turn.ts';
import { amountOf, firstUnmet, flagOf, labelOf } from './values.ts';
import { fromError, registered, reportOf, skipped, type Verdict } from './verdict.ts';

/** What a task came to on one host, over all its items. */
export interface HostResult {
  verdict: Verdict;
  reports: Report[];
  /** The value for `register` and for a rescue, which is built only if one of them wants it. */
  value(): Dict;
}

export function single(verdict: Verdict): HostResult {
  return { verdict, reports: [reportOf(verdict)], value: () => registered(verdict) };
}

function summary(verdicts: readonly Verdict[]): Verdict {
  const broken = verdicts.findLast((verdict) => verdict.problem);
  const changed = verdicts.some((verdict) => verdict.changed);
  if (broken) return { ...broken, changed, fields: { msg: 'One or more items failed', skipped: false } };
  if (verdicts.length === 0) return skipped({ skipped_reason: 'No items in the list' });
  if (verdicts.every((verdict) => verdict.skipped)) return skipped({ msg: 'All items skipped' });
  return { changed, bare: true, fields: { msg: 'All items completed', skipped: false } };
}

/** `when: names is defined` guards `loop: "{{ names }}"`, although the loop is evaluated first. */
function guarded(error: unknown, turn: Turn): Verdict {
  try {
    return (error instanceof InputError && skipIfUnmet(turn)) || fromError(error, heedingNoLog(turn));
  } catch (second) {
    return fromError(second instanceof UndefinedError ? error : second, turn);
  }
}

function heedingNoLog(turn: Turn): Turn {
  turn.noLog = flagOf(turn.place.frame.settings.no_log, turn.scope) ?? false;
  return turn;
}

async function runLoop(whole: Turn, loop: Loop, act: Act): Promise<HostResult> {
  const { task, place } = whole;
  let turns: Turn[];
  try {
    const items = itemsOf(loop, whole.scope, task.action);
    turns = items.map((item) => heedingNoLog({ ...whole, item, scope: withVariables(item, whole.scope) }));
    whole.noLog = turns.some(({ noLog }) => noLog);
  } catch (error) {
    return single(guarded(error, whole));
  }

  const verdicts: Verdict[] = [];
  const reports: Report[] = [];
  for (const [index, turn] of turns.entries()) {
    const verdict = await attempt(turn, async () => {
      if (index > 0 && loop.pause !== undefined) await pause(amountOf('pause', loop.pause, turn.scope) ?? 0, turn);
      return act(turn, turns, index);
    });
    verdicts.push(verdict);
    reports.push(reportOf(verdict, labelOf(loop.label ?? turn.item?.values().next().value ?? '', turn.scope)));
    if (task.register && !verdict.skipped) setVariable({ ...turn, once: false }, task.register, registered(verdict));
    if (verdict.unreachable || place.run.stopped) break;
    if (loop.breakWhen.length > 0 && !firstUnmet(loop.breakWhen, turn.scope)) break;
  }

  const verdict = summary(verdicts);
  if (verdict.problem) for (const each of verdicts.toReversed()) each.performed?.undo?.();
  // Keywords such as `ignore_errors` may read the item.
  whole.scope = turns[verdicts.findLastIndex(({ problem }) => problem)]?.scope ?? whole.scope;
  const results = () => verdicts.map((each, index) => registered(each, turns[index]?.item));
  return {
    verdict,
    reports: reports.length > 0 ? reports : [reportOf(verdict)],
    value: () => registered(verdict).set('results', results()),
  };
}

export async function runOnHost(turn: Turn, act: Act): Promise<HostResult> {
  const { loop, register } = turn.task;
  const result = loop
    ? await runLoop(turn, loop, act)
    : single(await attempt(heedingNoLog(turn), () => act(turn, [turn], 0)));
  if (!loop && result.verdict.problem) result.verdict.performed?.undo?.();
  if (register !== undefined) setVariable(turn, register, result.value());
  return result;
}
