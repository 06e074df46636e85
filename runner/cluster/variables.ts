import { InputError, type Position } from '../source/errors.ts';
import { markOrigin, positionOf } from '../source/positions.ts';
import { normalise, schemaOf } from '../source/schema.ts';
import type { JsonObject, Raw, RawDict } from '../source/value.ts';
import { isTruthy, UndefinedError, variable } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import type { DistributionName } from './distributions/table.ts';

/** As schemas/k3s-variables.json leaves them. */
export interface Variables {
  k3s_state: 'installed' | 'started' | 'uninstalled';
  k3s_control_node?: boolean;
  k3s_server: JsonObject;
  k3s_agent: JsonObject;
  k3s_etcd_datastore: boolean;
  k3s_release_version: string | false;
  k3s_binary?: string;
  k3s_github_url?: string;
  k3s_api_url?: string;
  k3s_node_network?: string;
  k3s_extra_keys: string[];
  k3s_install_dir: string;
  k3s_start_on_boot: boolean;
  k3s_control_token?: string;
  k3s_registration_address?: string;
  k3s_distribution?: DistributionName;
  k3s_handoff?: string;
  k3s_confirm?: 'destroy';
  k3s_dead: string[];
  k3s_purge: boolean;
  k3s_timeout: number;
  k3s_kubeconfig?: string;
}

/** Variables of xanmanning.k3s and k3s-ansible that ask for something Baton does not do. Empty or false asks nothing. */
const UNSUPPORTED = `k3s_airgap k3s_config_file k3s_config_yaml_d_dir k3s_control_delegate k3s_primary_control_node
  k3s_server_config_yaml_d_files k3s_agent_config_yaml_d_files k3s_server_manifests_templates k3s_server_manifests_urls
  k3s_server_pod_manifests_templates k3s_server_pod_manifests_urls k3s_registries k3s_debug k3s_service_requires
  k3s_service_wants k3s_service_before k3s_service_after k3s_service_env_vars k3s_service_env_file
  k3s_service_exec_start_pre_vars k3s_service_cpu_limit k3s_service_memory_limit k3s_token_location k3s_data_dir
  k3s_control_plane_port k3s_systemd_unit_dir k3s_release_channel k3s_server_location api_endpoint extra_server_args
  extra_agent_args server_config_yaml agent_config_yaml registries_config_yaml extra_install_envs extra_service_envs
  extra_manifests airgap_dir use_external_database`.split(/\s+/);

const OWN_KEYS: Record<string, string> = {
  server: 'Baton picks the join address; k3s_registration_address sets one for agents.',
  'cluster-init': 'Baton picks the primary; k3s_etcd_datastore: true asks for etcd.',
  token: 'Use k3s_control_token.',
  'token-file': 'Use k3s_control_token.',
  'cluster-reset': 'In a config file it would reset the cluster at every start.',
  'cluster-reset-restore-path': 'In a config file it would restore the cluster at every start.',
};

/** Each changes what a node is, so that Baton could no longer tell a healthy one. */
const UNSUPPORTED_KEYS = [
  'datastore-endpoint',
  'disable-etcd',
  'disable-apiserver',
  'disable-agent',
  'rootless',
  'with-node-id',
];

export const originOf = (name: string, scope: Scope) => scope.origin?.(name);

export const originOfKey = (name: string, key: string, scope: Scope) =>
  positionOf(scope.lookup(name) ?? null, key) ?? originOf(name, scope);

function checkKeys(name: string, config: Raw | undefined, scope: Scope): void {
  if (!(config instanceof Map)) return;
  for (const [key, value] of config) {
    const position = originOfKey(name, String(key), scope);
    const remedy = Object.hasOwn(OWN_KEYS, String(key)) ? OWN_KEYS[String(key)] : undefined;
    if (remedy) throw new InputError(`${name} cannot set "${key}".`, { position, remedy });
    if (UNSUPPORTED_KEYS.includes(String(key)) && value !== false && value !== '') {
      throw new InputError(`Baton does not support "${key}" in ${name}.`, { position, remedy: 'Take it out.' });
    }
  }
}

function checkSupported(scope: Scope): void {
  const name = UNSUPPORTED.find((name) => isTruthy(variable(name, scope) ?? null));
  if (name === undefined) return;
  throw new InputError(`Baton does not support the variable ${name}.`, {
    position: originOf(name, scope),
    remedy: 'Take it out, or do that part in a task of your own. docs/variables.md lists what the k3s roles read.',
  });
}

/** With `lenient`, a variable that cannot be evaluated counts as unset: for a host that has no facts to give. */
export function readVariables(scope: Scope, lenient: boolean, fallback: Position): Variables {
  checkSupported(scope);
  const values: RawDict = new Map();
  const positions = markOrigin(values, fallback);
  for (const [main, schema] of Object.entries(schemaOf('k3s-variables').properties ?? {})) {
    const name = [main, ...(schema['x-aliases'] ?? [])].find((name) => scope.lookup(name) !== undefined);
    if (name === undefined) continue;
    try {
      const value = variable(name, scope) ?? null;
      values.set(main, value);
      const position = originOf(name, scope);
      if (position) positions.set(main, position);
    } catch (error) {
      if (!(lenient && error instanceof UndefinedError && schema.type === 'object')) throw error;
    }
  }
  for (const name of ['k3s_server', 'k3s_agent']) checkKeys(name, values.get(name), scope);
  return normalise('k3s-variables', values, 'the k3s role') as unknown as Variables;
}
