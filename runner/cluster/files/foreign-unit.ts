import { splitWords } from '../../connection/words.ts';
import type { JsonObject } from '../../source/value.ts';
import { dataPaths, setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { ForeignSetup, HostFacts, Role } from '../model.ts';
import { parseEnvironmentFile } from './environment.ts';
import { configOfFlags, parseFlags } from './flags.ts';

/* The unit of another installer, whose flags and environment count beside the config files. */

/** What follows K3S_ in the name of a variable, and the key that it stands for. */
const VARIABLES: Record<string, string> = {
  URL: 'server',
  TOKEN: 'token',
  TOKEN_FILE: 'token-file',
  CLUSTER_INIT: 'cluster-init',
  CONFIG_FILE: 'config',
  AGENT_TOKEN: 'agent-token',
  AGENT_TOKEN_FILE: 'agent-token-file',
  DATA_DIR: 'data-dir',
  DATASTORE_ENDPOINT: 'datastore-endpoint',
  DATASTORE_CAFILE: 'datastore-cafile',
  DATASTORE_CERTFILE: 'datastore-certfile',
  DATASTORE_KEYFILE: 'datastore-keyfile',
  KUBECONFIG_MODE: 'write-kubeconfig-mode',
  KUBECONFIG_OUTPUT: 'write-kubeconfig',
  NODE_NAME: 'node-name',
};

/** A backslash at the end of a line, and the comment lines after it, which systemd skips. */
const CONTINUATION = /\\\r?\n(?:[ \t]*[#;].*\r?\n)*/g;

/** systemd allows indentation, and spaces around the equals sign. */
const assignment = (key: string) => `[ \\t]*${key}[ \\t]*=[ \\t]*`;
const setting = (key: string) => new RegExp(`^${assignment(key)}((?:.*${CONTINUATION.source})*.*)$`, 'gm');
const valuesOf = (key: string, text: string) => Array.from(text.matchAll(setting(key)), ([, value = '']) => value);

/** None if a quote is left open. */
function wordsIn(line: string): string[] {
  try {
    return splitWords(line.replace(CONTINUATION, ' ')).map((word) => word.replaceAll('%%', '%'));
  } catch {
    return [];
  }
}

const variablesIn = (text: string) =>
  valuesOf('Environment', text)
    .flatMap(wordsIn)
    .map((word): [name: string, value: string] => [word.split('=')[0] ?? '', word.slice(word.indexOf('=') + 1)]);

const systemdWord = (word: string) =>
  /^[\w@+:,./=-]+$/.test(word) ? word : JSON.stringify(word).replaceAll('%', '%%');

interface UnitFiles {
  unit: string;
  dropIns: string[];
  environmentFiles: Map<string, string>;
}

/** Undefined where the command cannot be told for sure, such as one with variables or behind a wrapper. */
export function readUnit(distribution: Distribution, { unit, dropIns, environmentFiles }: UnitFiles) {
  const [command, ...overrides] = [unit, ...dropIns].flatMap((text) => valuesOf('ExecStart', text));
  if (command === undefined || command.includes('$') || overrides.length > 0) return undefined;
  const [binary = '', role, ...rest] = wordsIn(command);
  const flags = parseFlags(rest);
  if ((role !== 'server' && role !== 'agent') || !flags) return undefined;

  const variables = [...variablesIn(unit), ...[...environmentFiles.values()].flatMap(parseEnvironmentFile)];
  const prefix = `${distribution.program.toUpperCase()}_`;
  const keyOf = (name: string) => (name.startsWith(prefix) ? VARIABLES[name.slice(prefix.length)] : undefined);
  // A drop-in outlives adoption, and what it sets would win over Baton's config.
  if (dropIns.flatMap(variablesIn).some(([name]) => keyOf(name))) return undefined;
  const fromEnvironment: JsonObject = {};
  for (const [name, value] of variables) if (keyOf(name) && value) fromEnvironment[keyOf(name) ?? ''] = value;
  const foreign: ForeignSetup = {
    flags: configOfFlags(flags),
    fromEnvironment,
    environment: variables.filter(([name]) => !keyOf(name)),
    environmentFiles,
  };
  const configFile = foreign.flags.config ?? fromEnvironment.config ?? setupPaths(distribution).config;
  return configFile === setupPaths(distribution).config ? { binary, role: role as Role, foreign } : undefined;
}

/**
 * The other installer's files without their own say on how the host joins, so that Baton's drop-in decides. A server's
 * unit also gets the guard against starting after its removal. Only files that change are returned.
 */
export function withoutJoinSettings(distribution: Distribution, facts: HostFacts): [path: string, text: string][] {
  if (!facts.foreign) return [];
  const paths = setupPaths(distribution, facts.unitName);
  const variable = new RegExp(`${distribution.program.toUpperCase()}_(URL|CLUSTER_INIT)=`);
  const dropLines = (text: string, pattern: RegExp) =>
    text.replace(new RegExp(`^${pattern.source}.*\\r?\\n?`, 'gm'), '');

  const guard = `ExecStartPre=/bin/sh -c '[ ! -e "$$1" ]' guard ${systemdWord(dataPaths(facts.dataDir).tombstone)}\n`;
  const unit = (facts.files.unit ?? '').replace(setting('ExecStart'), (line, command: string) => {
    const [binary = '', role = '', ...rest] = wordsIn(command);
    const kept = parseFlags(rest)?.filter(({ key }) => key !== 'server' && key !== 'cluster-init') ?? [];
    const words = [binary, role, ...kept.flatMap(({ words }) => words)];
    const start = words.length === rest.length + 2 ? line : `ExecStart=${words.map(systemdWord).join(' ')}`;
    return role === 'server' && !facts.files.unit?.includes(guard) ? guard + start : start;
  });
  const files: [string, string | undefined, string][] = [
    [
      paths.unit,
      facts.files.unit,
      dropLines(unit, new RegExp(`${assignment('Environment')}"?${variable.source}\\S*$`)),
    ],
    [paths.config, facts.files.config, dropLines(facts.files.config ?? '', /["']?(server|cluster-init)["']?:/)],
    ...[...facts.foreign.environmentFiles].map(([path, text]): [string, string, string] => [
      path,
      text,
      dropLines(text, new RegExp(`[ \\t]*${variable.source}`)),
    ]),
  ];
  return files.flatMap(([path, before, after]) => (before === undefined || before === after ? [] : [[path, after]]));
}
