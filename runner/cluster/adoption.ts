import type { JsonObject } from '../source/value.ts';
import { toYaml } from '../source/yaml.ts';
import { SHARED_SETTINGS } from './distributions/config-keys.ts';
import { ADOPTED_CONFIG, ADOPTED_ENVIRONMENT } from './distributions/paths.ts';
import { MANAGED_LINE, overlay, parseConfig } from './files/config.ts';
import { environmentLine } from './files/environment.ts';
import type { HostFacts, Observation } from './model.ts';
import { factsIn } from './observe.ts';
import type { ClusterSettings, ExtraFile, HostSettings } from './settings.ts';

/*
 * What another installer set on a host is kept under the inventory's settings, in two files of its own, so that taking
 * the host over loses nothing.
 */

const JOIN_KEYS = ['server', 'cluster-init', 'token', 'token-file', 'config'];
const NOTE = `${MANAGED_LINE} This was set before Baton took the cluster over. Edit or delete it, then run site.yml.\n`;

const only = (config: JsonObject, keeps: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(config).filter(([key]) => keeps(key)));

/** What a new server must take over from the others, and the components that would otherwise come back. */
export const sharedPartOf = (config: JsonObject) =>
  only(
    config,
    (key) => (key in SHARED_SETTINGS && key !== 'agent-token') || key === 'disable' || key.startsWith('datastore-'),
  );

function storedOn(facts: HostFacts | undefined, configDir: string, name: string): string | undefined {
  return facts?.texts.get(`${configDir}/${name}`);
}

function adoptedConfig(facts: HostFacts | undefined, configDir: string): JsonObject | undefined {
  const stored = storedOn(facts, configDir, ADOPTED_CONFIG);
  if (stored !== undefined) return parseConfig(stored, `${configDir}/${ADOPTED_CONFIG}`);
  if (!facts?.foreign || !facts.data.ca) return undefined;
  // The user's own drop-ins stay where they are.
  const own = overlay(
    { ...facts.foreign.fromEnvironment, ...parseConfig(facts.files.config ?? '', 'config.yaml') },
    facts.foreign.flags,
  );
  return only(own, (key) => !JOIN_KEYS.includes(key));
}

function adopt(host: HostSettings, facts: HostFacts | undefined, config: JsonObject, configDir: string): HostSettings {
  const file = (name: string, text: string, restarts: boolean): ExtraFile => {
    return { place: 'config', name, restarts, content: { text: storedOn(facts, configDir, name) ?? NOTE + text } };
  };
  const environment = facts?.foreign?.environment.map(([name, value]) => environmentLine(name, value)).join('') ?? '';
  const extras = [file(ADOPTED_CONFIG, toYaml(config), false)];
  if (environment || storedOn(facts, configDir, ADOPTED_ENVIRONMENT))
    extras.push(file(ADOPTED_ENVIRONMENT, environment, true));
  // These come first, so that they are on the disk before the files that they were taken from are overwritten.
  return {
    ...host,
    adopted: config,
    extras: [...extras, ...host.extras.filter(({ name }) => !extras.some((each) => each.name === name))],
  };
}

/** `fromBackup` is what the servers of a cluster that is being restored had in common. */
export function withAdopted(
  settings: ClusterSettings,
  { hosts }: Observation,
  distrusted: ReadonlySet<string>,
  fromBackup?: JsonObject,
): ClusterSettings {
  const { configDir } = settings.distribution;
  const factsOf = (name: string) =>
    distrusted.has(name) && factsIn(hosts.get(name))?.foreign ? undefined : factsIn(hosts.get(name));
  const own = new Map(settings.hosts.map(({ name }) => [name, adoptedConfig(factsOf(name), configDir)]));
  const ofServers =
    settings.hosts.map(({ name }) => factsOf(name)?.role === 'server' && own.get(name)).find(Boolean) || undefined;
  const shared = sharedPartOf(fromBackup ?? ofServers ?? {});
  return {
    ...settings,
    hosts: settings.hosts.map((host) => {
      const isNewServer = host.role === 'server' && !factsOf(host.name)?.data.ca;
      const inherited = only(shared, (key) => !(key in host.serverConfig));
      const config = own.get(host.name) ?? (isNewServer && Object.keys(inherited).length > 0 ? inherited : undefined);
      return config ? adopt(host, factsOf(host.name), config, configDir) : host;
    }),
  };
}
