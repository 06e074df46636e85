import { quote } from '../../connection/script.ts';
import type { Distribution } from '../distributions/table.ts';
import { parseEnvironmentFile } from './environment.ts';
import { commandOf, hasJoinFlags, setupOf, withoutJoinFlags, wordsIn } from './foreign-setup.ts';

/* Another installer's OpenRC script. That is a program, so it is read only where it is plain. */

const VALUE = String.raw`((?:"(?:[^"\\]|\\[^])*"|'[^']*'|\\[^]|[^\s"'\\])*)`;
const assignment = (name: string) => new RegExp(String.raw`^${name}=${VALUE}[ \t]*$`, 'm');
const LOG_REDIRECTION = />>\S+ 2>&1\s*$/;
/** The shell that a repointed server starts through. */
const GUARD = /^test ! -e .* && exec (.*)$/s;

/** The lines by which a script reads its environment, for sed and for us. */
export const SOURCED = String.raw`^if \[ -f \(/[^ ]*\) \]; then .*`;
const sourcedBy = (script: string) =>
  Array.from(script.matchAll(/^if \[ -f (\/\S*) \]; then /gm), ([, path = '']) => path);

/** Outside single quotes, these make a value that only the shell knows. */
const expands = (text: string) => /[$`]/.test(text.replace(/^\s*#.*|=(?:'[^']*')+$/gm, ''));

/** OpenRC evaluates the arguments a second time. */
function commandIn(script: string) {
  const [command, args] = ['command', 'command_args'].map((name) => assignment(name).exec(script)?.[1]);
  if (!command || !args || /[$`]/.test(command + args) || script.match(/^[^#\n]*\bcommand\w*\+?=/gm)?.length !== 2)
    return undefined;
  const [line = ''] = wordsIn(args.replaceAll('\\\n', ''));
  const words = [...wordsIn(command), ...wordsIn(line.replace(LOG_REDIRECTION, ''))];
  const guarded = words[1] === '-c' ? GUARD.exec(words[2] ?? '')?.[1] : undefined;
  const found = commandOf(guarded === undefined ? words : wordsIn(guarded));
  return found && { ...found, guarded: guarded !== undefined };
}

/** `settings` is the service's file in conf.d, which outlives adoption. `texts` holds the files that it reads. */
export function readScript(
  distribution: Distribution,
  script: string,
  settings: string,
  texts: ReadonlyMap<string, string>,
) {
  const command = commandIn(script);
  const files = new Map(sourcedBy(script).flatMap((path) => (texts.has(path) ? [[path, texts.get(path) ?? '']] : [])));
  const ownVariable = new RegExp(String.raw`^[^#\n]*\b${distribution.program.toUpperCase()}_\w+=`, 'm');
  const otherSources = /^[^#\n]*(^|[\s;])(\.|sourcex?) +[/"'$]/m.test(
    script.replace(/^if \[ -f \/.*/gm, '') + settings,
  );
  const unsure = otherSources || ownVariable.test(`${script}\n${settings}`) || [...files.values()].some(expands);
  if (!command || unsure || !/^supervisor=["']?supervise-daemon/m.test(script)) return undefined;
  const variables = [...files.values()].flatMap((text) => parseEnvironmentFile(text.replace(/^\s*export /gm, '')));
  return setupOf(distribution, command, variables, files);
}

/** A respawn runs the command alone, so that is where a server's guard has to be. */
export function repointedScript(script: string, tombstone: string): string {
  const command = commandIn(script);
  const needsGuard = command?.role === 'server';
  if (!command || (command.guarded === needsGuard && !hasJoinFlags(command))) return script;
  const plain = withoutJoinFlags(command);
  const line = (words: string[]) => words.map(quote).join(' ');
  const [program = '', ...args] = needsGuard
    ? ['/bin/sh', '-c', `test ! -e ${quote(tombstone)} && exec ${line(plain)}`]
    : plain;
  return script
    .replace(assignment('command'), () => `command=${quote(program)}`)
    .replace(assignment('command_args'), () => `command_args="${line(args).replace(/["\\]/g, '\\$&')}"`);
}
