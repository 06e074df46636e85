import { type Json, type JsonObject, toJson } from '../../source/value.ts';
import { parseYaml, toYaml } from '../../source/yaml.ts';
import { CONFIG_KEYS } from '../distributions/config-keys.ts';
import { dataPaths } from '../distributions/paths.ts';
import type { HostFacts, Role } from '../model.ts';
import type { HostSettings } from '../settings.ts';

export const MANAGED_LINE = '# Managed by Baton.';

export const SECRET_KEY = /(token|secret-key|access-key|vpn-auth|datastore-endpoint)$/;

/** The same few files are read again before every step. */
const parsed = new Map<string, JsonObject>();
const MOST_PARSED = 1000;

export function parseConfig(text: string, file: string): JsonObject {
  const known = parsed.get(text);
  if (known) return known;
  const json = toJson(parseYaml(text, file, { templates: false }));
  const config = json !== null && typeof json === 'object' && !Array.isArray(json) ? json : {};
  if (parsed.size >= MOST_PARSED) parsed.clear();
  parsed.set(text, config);
  return config;
}

export const asList = (value: Json | undefined): Json[] => (value === undefined ? [] : [value].flat());

/** As k3s reads its config file and drop-ins: the last value of a key wins, and `key+` appends. */
export function mergeConfigs(configs: readonly JsonObject[]): JsonObject {
  const merged: JsonObject = {};
  for (const [key, value] of configs.flatMap(Object.entries)) {
    if (key.endsWith('+')) merged[key.slice(0, -1)] = [...asList(merged[key.slice(0, -1)]), ...asList(value)];
    else merged[key] = value;
  }
  return merged;
}

/** Later values win, except that lists add up, as they do between k3s's config file and its command line. */
export function overlay(...configs: JsonObject[]): JsonObject {
  const merged: JsonObject = {};
  for (const [key, value] of configs.flatMap(Object.entries) as [string, Json][]) {
    // A node has one address of each family, and the cluster one range.
    const addsUp = CONFIG_KEYS.server.get(key) === 'list' && key in merged && !/(-ip|-cidr|cluster-dns)$/.test(key);
    merged[key] = addsUp ? [...new Set([...asList(merged[key]), ...asList(value)])] : value;
  }
  return merged;
}

/** A setting as text; of a list, the first entry. */
export function textSetting(config: JsonObject, key: string): string | undefined {
  const [first] = asList(config[key]);
  return first === undefined || first === null || first === '' ? undefined : String(first);
}

export const nodeIpIn = (config: JsonObject) => textSetting(config, 'node-ip')?.split(',')[0]?.trim();

export const portIn = (config: JsonObject) => Number(textSetting(config, 'https-listen-port') ?? 6443);

export const snapshotFolder = ({ config, dataDir }: HostFacts) =>
  textSetting(config, 'etcd-snapshot-dir') ?? dataPaths(dataDir).snapshots;

/** A server runs an agent too, so it gets both sets of keys. */
export function wantedConfig(host: HostSettings, role: Role, registrationAddress?: string): JsonObject {
  const own = role === 'agent' ? host.agentConfig : { ...host.serverConfig, ...host.agentConfig };
  const config = host.adopted ? overlay(host.adopted, own) : own;
  if (role === 'agent') return config;
  const mode = config['write-kubeconfig-mode'];
  // YAML reads 0644 as the number 420, which k3s would take for octal. A typed 644 is above every such number.
  if (typeof mode === 'number') config['write-kubeconfig-mode'] = `0${mode.toString(mode > 0o777 ? 10 : 8)}`;
  const names = asList(config['tls-san']);
  if (registrationAddress && !names.includes(registrationAddress)) config['tls-san'] = [...names, registrationAddress];
  return config;
}

/** Keys are sorted, so that reordering them in the inventory restarts nothing. */
export function renderConfig(config: JsonObject): string {
  const sorted = Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1));
  return `${MANAGED_LINE} Set k3s_server or k3s_agent instead of editing it.\n${toYaml(Object.fromEntries(sorted))}`;
}

export function secretsIn(config: JsonObject): string[] {
  return Object.keys(config).flatMap((key) => (SECRET_KEY.test(key) ? (textSetting(config, key) ?? []) : []));
}

export function withoutSecrets(config: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(config).map(([key, value]) => [key, SECRET_KEY.test(key) ? '********' : value]),
  );
}
