import type { Value } from '../source/value.ts';
import type { HostResult } from './host-task.ts';
import type { Failure, Place } from './state.ts';
import type { Turn } from './turn.ts';
import { flagOf, labelOf } from './values.ts';
import { statusOf } from './verdict.ts';

function failureOf({ task, scope }: Turn, result: HostResult): Failure {
  const described = new Map([
    ['name', labelOf(task.name ?? '', scope)],
    ['action', task.called],
  ]);
  return new Map<string, Value>().set('ansible_failed_task', described).set('ansible_failed_result', result.value());
}

/** Shows and counts a host's result. If the host cannot go on, it is taken out, and the reason is returned. */
export function record(turn: Turn, result: HostResult): Failure | undefined {
  const { place, host, scope, task } = turn;
  const { run, roster } = place;
  const { ignore_errors, ignore_unreachable, delegate_to } = place.frame.settings;
  const { verdict, reports } = result;
  const status = statusOf(verdict);
  const excuse = verdict.unreachable ? ignore_unreachable : ignore_errors;
  const ignored = verdict.problem !== undefined && (flagOf(excuse, scope) ?? false);
  // A loop's delegate may differ from item to item.
  const perItem = task.loop !== undefined && typeof delegate_to !== 'string';
  const delegate =
    (delegate_to !== undefined && !perItem && status !== 'skipped' && labelOf(delegate_to, scope)) || undefined;
  run.emit({ type: 'result', host, delegate, status, ignored, reports }, turn.noLog);

  const tally = run.tally(host);
  if (status === 'skipped') {
    tally.skipped++;
    return undefined;
  }
  if (!verdict.problem || ignored) {
    tally.ok++;
    if (verdict.changed) tally.changed++;
    if (ignored) tally.ignored++;
    return undefined;
  }

  const failure = failureOf(turn, result);
  if (verdict.unreachable) {
    tally.unreachable++;
    roster.unreachable.add(host);
    run.unreachable.add(host);
  } else {
    tally[place.rescue === 'none' ? 'failed' : 'rescued']++;
    roster.failed.set(host, failure);
  }
  return failure;
}

/** One failure takes the others with it: into a rescue if there is one, and otherwise out of the run. */
export function failTogether({ roster, rescue }: Place, hosts: readonly string[], failure: Failure): void {
  for (const host of roster.active(rescue === 'inside' ? hosts : roster.hosts)) roster.failed.set(host, failure);
  if (rescue !== 'inside') roster.fatal ??= failure;
}

/** `max_fail_percentage`. */
export function heedFailureLimit(place: Place): void {
  const { roster, run } = place;
  if (roster.failed.size <= roster.mostFailures || roster.fatal) return;
  const [failure = new Map()] = [...roster.failed.values()].slice(-1);
  run.emit({ type: 'warning', text: 'More hosts have failed than max_fail_percentage allows, so the run ends.' });
  failTogether(place, roster.hosts, failure);
}
