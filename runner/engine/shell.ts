import { lines, Script, sh } from '../connection/script.ts';
import type { Shell } from '../connection/shell.ts';
import { InputError } from '../source/errors.ts';
import { LazyDict, type Raw } from '../source/value.ts';
import { resolve, toText, UndefinedError } from '../template/index.ts';
import { becomeOf, type Endpoint, loginOf } from './login.ts';
import { scopeOf, withVariables } from './scope.ts';
import { audienceOf, type Turn } from './turn.ts';
import { flagOf, positionIn, settingOf, textOf } from './values.ts';

export const delegateOf = ({ place, scope }: Turn) => textOf(place.frame.settings.delegate_to, scope);

/** The hosts that get the facts and variables that a turn sets. */
export function factHostsOf(turn: Turn): { hosts: readonly string[]; delegated: boolean } {
  const delegate = flagOf(turn.place.frame.settings.delegate_facts, turn.scope) ? delegateOf(turn) : undefined;
  return delegate === undefined
    ? { hosts: audienceOf(turn), delegated: false }
    : { hosts: [delegate], delegated: true };
}

/** A delegate is reached with its own variables. */
function endpointOf(turn: Turn): Endpoint {
  const { place, task, scope, item } = turn;
  const host = delegateOf(turn) ?? turn.host;
  const vars = host === turn.host ? scope : withVariables(item ?? new Map(), scopeOf(place, host, task.position));
  return { host, vars, taskVars: scope, position: task.position };
}

export function accessOf(turn: Turn) {
  const endpoint = endpointOf(turn);
  return { login: loginOf(turn.place, endpoint), become: becomeOf(turn.place, endpoint) };
}

function environmentIn(raw: Raw, turn: Turn): [string, string][] {
  const { task, scope, place } = turn;
  try {
    const value = settingOf(raw, scope) ?? new Map();
    if (Array.isArray(value)) return value.flatMap((each) => environmentIn(each, turn));
    if (!(value instanceof Map || value instanceof LazyDict)) {
      throw new InputError('"environment" must be a mapping.', { position: positionIn(raw) ?? task.position });
    }
    return Array.from(value.keys(), (name) => [String(name), toText(resolve(value.get(name) ?? '', scope))]);
  } catch (error) {
    // A play's environment may build on the facts that are only now being gathered.
    if (error instanceof UndefinedError && task === place.batch.target.play.gather) return [];
    throw error;
  }
}

function exportsOf(turn: Turn): Script[] {
  const variables = new Map(turn.place.frame.environment.flatMap((raw) => environmentIn(raw, turn)));
  return Array.from(variables, ([name, value]) => {
    if (/^[A-Za-z_]\w*$/.test(name)) return sh`export ${new Script(name)}=${value}`;
    throw new InputError(`"${name}" cannot be the name of an environment variable.`, {
      position: turn.task.position,
      remedy: 'Use letters, digits and underscores, and do not start with a digit.',
    });
  });
}

/** Login and environment are worked out at the first request, so a task that makes none pays nothing for them. */
export function taskShell(turn: Turn, channel?: string): Shell {
  let opened: { shell: Shell; exports: Script[] } | undefined;
  const open = () => {
    const { login, become } = accessOf(turn);
    const { connections } = turn.place.run;
    // A host that was unreachable gets a task only if that was ignored or cleared, and may be back by now.
    connections.retry(login);
    return { shell: connections.shell(login, become, channel), exports: exportsOf(turn) };
  };
  return {
    async run(request) {
      opened ??= open();
      return opened.shell.run({ ...request, script: lines([...opened.exports, request.script]) });
    },
  };
}
