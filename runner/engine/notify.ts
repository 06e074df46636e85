import { oneOrMany } from '../playbook/fields.ts';
import { unknownHandler } from '../playbook/play.ts';
import type { Task } from '../playbook/tree.ts';
import { Template } from '../source/value.ts';
import { toText } from '../template/index.ts';
import type { Frame } from './frame.ts';
import { scopeOf } from './scope.ts';
import { entryOf } from './state.ts';
import type { Turn } from './turn.ts';
import { labelOf, settingOf } from './values.ts';

function describe(handler: Task, frame: Frame, { place, host }: Turn) {
  const text = (raw: Task['listen'][number]) =>
    raw instanceof Template ? labelOf(raw, scopeOf({ ...place, frame }, host, handler.position)) : String(raw);
  const role = frame.roles[0]?.name;
  const names = oneOrMany(handler.name).map(text);
  const qualified = role === undefined ? [] : names.map((name) => `${role} : ${name}`);
  return { handler, names: [...names, ...qualified], topics: handler.listen.map(text) };
}

/** Of handlers with one name, the last counts. All that listen to a topic run. */
export function notify(turn: Turn): void {
  const { batch, roster, frame } = turn.place;
  const wanted = oneOrMany(settingOf(frame.settings.notify, turn.scope)).flat();
  if (wanted.length === 0) return;
  const handlers = Array.from(batch.handlers, ([handler, home]) => describe(handler, home, turn));

  for (const name of wanted.map((each) => toText(settingOf(each, turn.scope) ?? '')).filter(Boolean)) {
    const listeners = handlers.filter(({ topics }) => topics.includes(name));
    const distinct = new Map(listeners.map(({ handler, names }) => [names[0] ?? handler, handler]));
    const named = handlers.findLast(({ names }) => names.includes(name));
    const found = [...distinct.values(), ...(named ? [named.handler] : [])];
    if (found.length === 0) {
      const known = handlers.flatMap(({ names, topics }) => [...names, ...topics]);
      throw unknownHandler(name, known, turn.task.position);
    }
    for (const handler of found) entryOf(roster.notified, handler, () => new Set()).add(turn.host);
  }
}
