import type { PlayContext, TaskContext } from '../modules/module.ts';
import { findFile, searchPath } from '../playbook/search.ts';
import type { Position } from '../source/errors.ts';
import type { RawDict } from '../source/value.ts';
import { becomeAs, loginOf } from './login.ts';
import { scopeOf } from './scope.ts';
import { accessOf, delegateOf, taskShell } from './shell.ts';
import type { Place } from './state.ts';
import { catchUp, type Turn } from './turn.ts';
import { flagOf } from './values.ts';

const CONTROLLER = { name: 'localhost', transport: 'local', address: 'localhost' } as const;

/** Inside `for_hosts` too, this is the outer play. */
function playContext(place: Place, position: Position): PlayContext {
  const { run, batch } = place;
  const varsOf = (host: string) => {
    catchUp(place, host);
    return scopeOf(place, host, position);
  };
  const endpointOf = (host: string) => {
    const vars = varsOf(host);
    return { host, vars, taskVars: vars, position };
  };
  return {
    pattern: batch.target.pattern,
    allHosts: batch.target.allHosts,
    get activeHosts() {
      return batch.roster.active();
    },
    get unreachableHosts() {
      return batch.roster.hosts.filter((host) => run.unreachable.has(host));
    },
    invocation: run.options.invocation,
    group: (name) => run.inventory.group(name),
    varsOf,
    loginOf: (host) => loginOf(place, endpointOf(host)),
    rootShell(host, channel) {
      const endpoint = endpointOf(host);
      return run.connections.shell(loginOf(place, endpoint), becomeAs('root', place, endpoint), channel);
    },
    reconnect: (host) => run.connections.reset(loginOf(place, endpointOf(host))),
    ask: async (question) => run.options.ask?.(question, false),
    batch,
    atEnd: (cleanUp) => void batch.cleanUps.push(cleanUp),
    stop: (error) => run.stop(error),
  };
}

export function findTaskFile({ place, task }: Turn, subfolder: string, name: string): string {
  const folders = searchPath(place.frame.roles, task.position, place.batch.target.play.folder);
  return findFile(folders, subfolder, name, task.position);
}

export function taskContext(turn: Turn, rawArgs: RawDict): TaskContext {
  const { place, task, host, scope, noLog } = turn;
  const { run, frame } = place;
  const { position } = task;
  return {
    host,
    shell: taskShell(turn),
    controller: { run: (request) => run.connections.shell(CONTROLLER).run(request) },
    access: () => accessOf(turn),
    get isDelegated() {
      return delegateOf(turn) !== undefined;
    },
    reconnect: () => run.connections.reset(accessOf(turn).login),
    ask: async (question, secret) => run.options.ask?.(question, secret),
    vars: scope,
    rawArgs,
    position,
    check: flagOf(frame.settings.check_mode, scope) ?? run.options.check,
    diff: flagOf(frame.settings.diff, scope) ?? run.options.diff,
    verbosity: run.options.verbosity,
    findFile: (subfolder, name) => findTaskFile(turn, subfolder, name),
    progress: (text) => run.emit({ type: 'progress', host, text }, noLog),
    warn: (text) => run.emit({ type: 'warning', text, position }, noLog),
    keepSecret: (text) => run.secrets.keep(text),
    signal: run.options.signal,
    play: playContext(place, position),
  };
}
