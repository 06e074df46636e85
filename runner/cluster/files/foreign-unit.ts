import { dataPaths, initScript, setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { HostFacts } from '../model.ts';
import { keyOfVariable, parseEnvironmentFile, type Variable } from './environment.ts';
import { repointedScript } from './foreign-script.ts';
import { commandOf, hasJoinFlags, setupOf, withoutJoinFlags, wordsIn } from './foreign-setup.ts';

/* The unit of another installer, whose flags and environment count beside the config files. */

/** A backslash at the end of a line, and the comment lines after it, which systemd skips. */
const CONTINUATION = /\\\r?\n(?:[ \t]*[#;].*\r?\n)*/g;

/** systemd allows indentation, and spaces around the equals sign. */
const assignment = (key: string) => `[ \\t]*${key}[ \\t]*=[ \\t]*`;
const setting = (key: string) => new RegExp(`^${assignment(key)}((?:.*${CONTINUATION.source})*.*)$`, 'gm');
const valuesOf = (key: string, text: string) => Array.from(text.matchAll(setting(key)), ([, value = '']) => value);

const systemdWords = (line: string) =>
  wordsIn(line.replace(CONTINUATION, ' ')).map((word) => word.replaceAll('%%', '%'));

const variablesIn = (text: string) =>
  valuesOf('Environment', text)
    .flatMap(systemdWords)
    .map((word): Variable => [word.split('=')[0] ?? '', word.slice(word.indexOf('=') + 1)]);

const systemdWord = (word: string) =>
  /^[\w@+:,./=-]+$/.test(word) ? word : JSON.stringify(word).replaceAll('%', '%%');

interface UnitFiles {
  unit: string;
  dropIns: string[];
  environmentFiles: Map<string, string>;
}

/** Undefined where the command cannot be told for sure, such as one with variables or behind a wrapper. */
export function readUnit(distribution: Distribution, { unit, dropIns, environmentFiles }: UnitFiles) {
  const [line, ...overrides] = [unit, ...dropIns].flatMap((text) => valuesOf('ExecStart', text));
  if (line === undefined || line.includes('$') || overrides.length > 0) return undefined;
  const command = commandOf(systemdWords(line));
  // A drop-in outlives adoption, and what it sets would win over Baton's config.
  if (!command || dropIns.flatMap(variablesIn).some(([name]) => keyOfVariable(name, distribution.program)))
    return undefined;
  const variables = [...variablesIn(unit), ...[...environmentFiles.values()].flatMap(parseEnvironmentFile)];
  return setupOf(distribution, command, variables, environmentFiles);
}

const dropLines = (text: string, pattern: string) => text.replace(new RegExp(`^${pattern}.*\\r?\\n?`, 'gm'), '');

function repointedUnit(unit: string, tombstone: string, joinVariable: string): string {
  const guard = `ExecStartPre=/bin/sh -c '[ ! -e "$$1" ]' guard ${systemdWord(tombstone)}\n`;
  const repointed = unit.replace(setting('ExecStart'), (line, words: string) => {
    const command = commandOf(systemdWords(words));
    if (!command) return line;
    const start = hasJoinFlags(command) ? `ExecStart=${withoutJoinFlags(command).map(systemdWord).join(' ')}` : line;
    return command.role === 'server' && !unit.includes(guard) ? guard + start : start;
  });
  return dropLines(repointed, `${assignment('Environment')}"?${joinVariable}\\S*$`);
}

/**
 * The other installer's files without their own say on how the host joins, so that Baton's drop-in decides. A server's
 * unit also gets the guard against starting after its removal. Only files that change are returned.
 */
export function withoutJoinSettings(distribution: Distribution, facts: HostFacts): [path: string, text: string][] {
  if (!facts.foreign) return [];
  const paths = setupPaths(distribution, facts.unitName);
  const { tombstone } = dataPaths(facts.dataDir);
  const variable = `${distribution.program.toUpperCase()}_(URL|CLUSTER_INIT)=`;
  const edit = (path: string, before: string | undefined, change: (text: string) => string): [string, string][] =>
    before === undefined || change(before) === before ? [] : [[path, change(before)]];
  return [
    ...(facts.init === 'openrc'
      ? edit(initScript(facts.unitName), facts.files.unit, (text) => repointedScript(text, tombstone))
      : edit(paths.unit, facts.files.unit, (text) => repointedUnit(text, tombstone, variable))),
    ...edit(paths.config, facts.files.config, (text) => dropLines(text, `["']?(server|cluster-init)["']?:`)),
    ...[...facts.foreign.environmentFiles].flatMap(([path, before]) =>
      edit(path, before, (text) => dropLines(text, `[ \\t]*(export )?${variable}`)),
    ),
  ];
}
