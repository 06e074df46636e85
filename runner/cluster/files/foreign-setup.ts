import { splitWords } from '../../connection/words.ts';
import type { JsonObject } from '../../source/value.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { Role } from '../model.ts';
import { keyOfVariable, type Variable } from './environment.ts';
import { configOfFlags, type Flag, parseFlags } from './flags.ts';

/* What another installer's service says beside the config files, whichever init system runs it. */

export interface Command {
  binary: string;
  role: Role;
  flags: Flag[];
}

/** None if a quote is left open. */
export function wordsIn(line: string): string[] {
  try {
    return splitWords(line);
  } catch {
    return [];
  }
}

/** A flag such as --debug may come before the role. */
export function commandOf([binary, ...rest]: readonly string[]): Command | undefined {
  const role = rest.find((word) => word === 'server' || word === 'agent');
  const flags = role && parseFlags(rest.toSpliced(rest.indexOf(role), 1));
  return binary && role && flags ? { binary, role, flags } : undefined;
}

const joins = ({ key }: Flag) => key === 'server' || key === 'cluster-init';

export const hasJoinFlags = ({ flags }: Command) => flags.some(joins);

export const withoutJoinFlags = ({ binary, role, flags }: Command) => [
  binary,
  role,
  ...flags.flatMap((flag) => (joins(flag) ? [] : flag.words)),
];

/** Undefined if it names another config file than the one that Baton has read. */
export function setupOf(
  distribution: Distribution,
  { binary, role, flags }: Command,
  variables: Variable[],
  environmentFiles: Map<string, string>,
) {
  const fromEnvironment: JsonObject = {};
  for (const [name, value] of variables) {
    const key = keyOfVariable(name, distribution.program);
    if (key && value) fromEnvironment[key] = value;
  }
  const environment = variables.filter(([name]) => !keyOfVariable(name, distribution.program));
  const foreign = { flags: configOfFlags(flags), fromEnvironment, environment, environmentFiles };
  const configFile = foreign.flags.config ?? fromEnvironment.config ?? `${distribution.configDir}/config.yaml`;
  return configFile === setupPaths(distribution).config ? { binary, role, foreign } : undefined;
}
