import { oneOrMany } from '../playbook/fields.ts';
import { fullNameOf } from '../playbook/find-role.ts';
import { unknownHandler } from '../playbook/play.ts';
import type { Task } from '../playbook/tree.ts';
import { type Raw, Template } from '../source/value.ts';
import { toText } from '../template/index.ts';
import type { Frame } from './frame.ts';
import { scopeOf } from './scope.ts';
import { entryOf, type Place } from './state.ts';
import type { Turn } from './turn.ts';
import { labelOf, settingOf } from './values.ts';

/** The handlers that answer to each name or topic, by their own names. Of those that share one, a single one counts. */
type Index = Map<string, Map<string | Task, Task>>;

/** Where the handler goes that a name means, beside those that listen to it. */
const NAMED = '';

/** A batch's handlers, in the order in which they run. */
export class Handlers {
  readonly frames = new Map<Task, Frame>();
  /** Kept unless a name holds a template, which may come to something else on each host. */
  private index: Index | undefined;

  add(handler: Task, frame: Frame): void {
    this.frames.set(handler, frame);
    this.index = undefined;
  }

  indexFor(place: Place, host: string): Index {
    if (this.index) return this.index;
    const index: Index = new Map();
    let fixed = true;
    for (const [handler, frame] of this.frames) {
      const text = (raw: Raw) => {
        if (!(raw instanceof Template)) return String(raw);
        fixed = false;
        return labelOf(raw, scopeOf({ ...place, frame }, host, handler.position));
      };
      const claim = (topic: string, key: string | Task) => {
        const answering = entryOf(index, topic, () => new Map<string | Task, Task>());
        const rival = answering.get(key);
        // As in Ansible, a later list of handlers beats an earlier one, but within a list the first wins.
        if (!rival || this.frames.get(rival) !== frame) answering.set(key, handler);
      };
      const [name] = oneOrMany(handler.name).map(text);
      const role = frame.roles[0];
      const prefixes = name === undefined ? [] : role ? ['', `${role.name} : `, `${fullNameOf(role)} : `] : [''];
      for (const prefix of prefixes) claim(prefix + name, NAMED);
      for (const topic of handler.listen) claim(text(topic), name || handler);
    }
    if (fixed) this.index = index;
    return index;
  }
}

export function notify({ place, host, scope, task, noLog }: Turn): void {
  const { run, batch, roster, frame } = place;
  const wanted = oneOrMany(settingOf(frame.settings.notify, scope)).flat();
  for (const name of wanted.map((each) => toText(settingOf(each, scope) ?? '')).filter(Boolean)) {
    const index = batch.handlers.indexFor(place, host);
    if (index.has(name)) {
      entryOf(roster.notifications, name, () => new Set()).add(host);
      continue;
    }
    const error = unknownHandler(name, index.keys(), task.position);
    if (run.options.errorOnMissingHandler !== false) throw error;
    run.emit({ type: 'warning', text: error.message, position: task.position }, noLog);
  }
}

/** Turns the names that have been notified into the handlers that are due. */
export function settleNotifications(place: Place): void {
  const { batch, roster } = place;
  for (const [name, hosts] of roster.notifications) {
    for (const host of hosts) {
      const handlers = batch.handlers.indexFor(place, host).get(name)?.values() ?? [];
      for (const handler of handlers) entryOf(roster.notified, handler, () => new Set()).add(host);
    }
  }
  roster.notifications.clear();
}
