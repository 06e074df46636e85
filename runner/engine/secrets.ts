import type { Json, JsonObject } from '../source/value.ts';
import { vaultSecrets } from '../source/vault/secrets.ts';
import type { Problem, Report, RunEvent } from './events.ts';

const MASK = '********';
const SHORT = 8;
const HIDDEN = 'Hidden by no_log.';
/** Secrets come one by one all through a run, and each makes only its own group's pattern be built again. */
const GROUP_SIZE = 256;

interface Group {
  texts: string[];
  pattern?: RegExp;
}

/** The longest comes first, so that a secret which holds another is masked whole. */
function patternOf({ texts }: Group): RegExp {
  const longestFirst = texts.toSorted((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
}

/** The one place where text is made fit to be shown. */
export class Secrets {
  private readonly texts = new Set<string>();
  private readonly groups: Group[] = [];
  /** An iterator over a set also yields what is added later, as long as it has not been run to its end. */
  private readonly fromVault = vaultSecrets.values();
  private takenFromVault = 0;
  private shortest = Number.POSITIVE_INFINITY;

  keep(secret: string): void {
    // Output shows a secret trimmed, inside JSON, and line by line in a diff. Short lines are too common to mask.
    const longLines = secret.split('\n').filter((line) => line.trim().length >= 16);
    for (const form of [secret, JSON.stringify(secret.trim()).slice(1, -1), ...longLines].map((text) => text.trim())) {
      if (form === '' || this.texts.has(form)) continue;
      const index = Math.floor(this.texts.size / GROUP_SIZE);
      this.groups[index] = { texts: [...(this.groups[index]?.texts ?? []), form] };
      this.texts.add(form);
      this.shortest = Math.min(this.shortest, form.length);
    }
  }

  /** `noLog` hides all of the event that could hold a task's arguments or results. */
  clean(event: RunEvent, noLog: boolean): RunEvent {
    for (; this.takenFromVault < vaultSecrets.size; this.takenFromVault++) this.keep(this.fromVault.next().value ?? '');
    const shown = noLog ? hide(event) : event;
    return this.texts.size > 0 ? this.event(shown) : shown;
  }

  private event(event: RunEvent): RunEvent {
    if ('name' in event) return { ...event, name: this.text(event.name) };
    if (event.type === 'progress') return { ...event, text: this.text(event.text) };
    if ('text' in event) return { ...event, text: this.text(event.text), findings: this.problems(event.findings) };
    if ('problem' in event) return { ...event, problem: this.problem(event.problem) };
    return 'reports' in event ? { ...event, reports: event.reports.map((report) => this.report(report)) } : event;
  }

  private report({ status, item, steps, diffs, show, included, problem, result }: Report): Report {
    return {
      status,
      ...(item !== undefined && { item: this.text(item) }),
      steps: steps.map((step) => this.text(step)),
      diffs: diffs.map((diff) => ({
        path: this.text(diff.path),
        before: this.text(diff.before),
        after: this.text(diff.after),
      })),
      included: included && this.text(included),
      show: show && this.text(show),
      problem: problem && this.problem(problem),
      result: this.json(result) as JsonObject,
    };
  }

  private problem({ message, remedy, position, findings }: Problem): Problem {
    return {
      message: this.text(message),
      remedy: remedy && this.text(remedy),
      position,
      findings: this.problems(findings),
    };
  }

  private problems(problems: Problem[] | undefined): Problem[] | undefined {
    return problems?.map((problem) => this.problem(problem));
  }

  private json(json: Json): Json {
    if (typeof json === 'string') return this.text(json);
    if (typeof json === 'number') return this.texts.has(String(json)) ? MASK : json;
    if (json === null || typeof json !== 'object') return json;
    if (Array.isArray(json)) return json.map((item) => this.json(item));
    const entries = Object.entries(json).map(([key, item]) => [this.key(key), item && this.json(item)]);
    return Object.fromEntries(entries);
  }

  /** A password as short as "pi" is inside many a field's name, and gives nothing away there. */
  private key(key: string): string {
    const holdsSecret = this.texts.has(key) || this.spansIn(key).some(([start, end]) => end - start >= SHORT);
    return holdsSecret ? this.text(key) : key;
  }

  private spansIn(text: string): [start: number, end: number][] {
    if (text.length < this.shortest) return [];
    return this.groups.flatMap((group) => {
      group.pattern ??= patternOf(group);
      return Array.from(text.matchAll(group.pattern), ({ 0: found, index }): [number, number] => [
        index,
        index + found.length,
      ]);
    });
  }

  private text(text: string): string {
    let masked = '';
    let covered = 0;
    for (const [start, end] of this.spansIn(text).sort(([a], [b]) => a - b)) {
      if (start >= covered) masked += text.slice(covered, start) + MASK;
      covered = Math.max(covered, end);
    }
    return masked + text.slice(covered);
  }
}

function hide(event: RunEvent): RunEvent {
  if ('text' in event) return { ...event, text: HIDDEN };
  if (!('reports' in event)) return event;
  const reports = event.reports.map(({ status, item, steps, problem }) => ({
    status,
    ...(item !== undefined && { item: MASK }),
    steps: steps.length > 0 ? [HIDDEN] : [],
    diffs: [],
    problem: problem && { message: HIDDEN, position: problem.position },
    result: { censored: HIDDEN },
  }));
  return { ...event, reports };
}
