import type { Position } from '../../source/errors.ts';
import { markOrigin } from '../../source/positions.ts';
import { normalise, schemaOf } from '../../source/schema.ts';
import type { JsonObject, RawDict } from '../../source/value.ts';
import { UndefinedError, variable } from '../../template/index.ts';
import type { Scope } from '../../template/scope.ts';
import type { DistributionName } from '../distributions/table.ts';
import type { Confirmation, WantedState } from '../settings.ts';
import { fromK3sAnsible, GENERIC_NAMES, SIGNATURE_NAMES, type TheirVariables } from './k3s-ansible.ts';
import { originOf } from './origin.ts';
import { refuseUnsupportedKeys, refuseUnsupportedVariables } from './unsupported.ts';

export interface Download {
  url: string;
  filename: string;
}

/** As schemas/k3s-variables.json leaves them. */
export interface Variables {
  k3s_state: WantedState | 'uninstalled';
  k3s_control_node?: boolean;
  k3s_primary_control_node?: boolean;
  k3s_control_delegate?: string;
  k3s_server: JsonObject;
  k3s_agent: JsonObject;
  k3s_extra_keys?: string[];
  k3s_debug?: boolean;
  k3s_data_dir?: string;
  k3s_control_plane_port?: number;
  k3s_etcd_datastore?: boolean;
  k3s_node_network?: string;
  k3s_control_token?: string;
  k3s_registration_address?: string;
  k3s_kube_vip?: boolean;
  k3s_kube_vip_interface?: string;
  k3s_kube_vip_image?: string;

  k3s_distribution?: DistributionName;
  k3s_release_version: string | false;
  k3s_binary?: string;
  k3s_airgap?: boolean;
  k3s_airgap_dir?: string;
  k3s_images?: string[];
  k3s_github_url?: string;
  k3s_commit_url: string;
  k3s_api_url?: string;
  k3s_install_dir: string;
  k3s_config_file?: string;
  k3s_token_location?: string;
  k3s_systemd_unit_dir?: string;

  k3s_registries?: JsonObject;
  k3s_server_config_yaml_d_files?: string[];
  k3s_agent_config_yaml_d_files?: string[];
  k3s_manifests?: string[];
  k3s_server_manifests_templates?: string[];
  k3s_server_manifests_urls?: Download[];
  k3s_server_pod_manifests_templates?: string[];
  k3s_server_pod_manifests_urls?: Download[];

  k3s_start_on_boot: boolean;
  k3s_service_requires?: string[];
  k3s_service_wants?: string[];
  k3s_service_before?: string[];
  k3s_service_after?: string[];
  k3s_service_env_vars?: JsonObject;
  k3s_service_env_file?: string | false;
  k3s_service_exec_start_pre_vars?: string[] | JsonObject;
  k3s_service_cpu_limit?: string;
  k3s_service_memory_limit?: string;

  k3s_handoff?: string;
  k3s_confirm?: Confirmation;
  k3s_dead?: string[];
  k3s_purge?: boolean;
  k3s_drain?: boolean;
  k3s_timeout: number;
  k3s_backup?: string;
  k3s_kubeconfig?: string;
  k3s_kubeconfig_merge?: boolean;
  k3s_context?: string;
}

interface Reading {
  /** A mapping that cannot be evaluated counts as unset: for a host that has no facts to give. */
  lenient: boolean;
  isInGroup(group: string): boolean;
  fallback: Position;
}

export function readVariables(scope: Scope, { lenient, isInGroup, fallback }: Reading): Variables {
  refuseUnsupportedVariables(scope);
  const isSet = (name: string) => scope.lookup(name) !== undefined;
  const ignored = SIGNATURE_NAMES.some(isSet) ? [] : GENERIC_NAMES;
  const values: RawDict = new Map();
  const positions = markOrigin(values, fallback);
  for (const [main, schema] of Object.entries(schemaOf('k3s-variables').properties ?? {})) {
    const name = isSet(main) ? main : schema['x-aliases']?.find(isSet);
    if (name === undefined || ignored.includes(name)) continue;
    try {
      values.set(main, variable(name, scope) ?? null);
      positions.set(main, originOf(name, scope) ?? fallback);
    } catch (error) {
      if (!(lenient && error instanceof UndefinedError && schema.type === 'object')) throw error;
    }
  }
  const given = normalise('k3s-variables', values, 'the k3s role') as unknown as Variables & TheirVariables;
  const variables = withKeysFolded(fromK3sAnsible(given, isInGroup, positions.get('extra_install_envs')));
  for (const name of ['k3s_server', 'k3s_agent'] as const) refuseUnsupportedKeys(name, variables[name], scope);
  return variables;
}

/** Some variables are just another way to set a key of the config. */
function withKeysFolded(variables: Variables): Variables {
  const { k3s_debug, k3s_data_dir, k3s_control_plane_port: port, k3s_server, k3s_agent } = variables;
  return {
    ...variables,
    k3s_server: { ...(port && { 'https-listen-port': port }), ...k3s_server },
    k3s_agent: { ...(k3s_debug && { debug: true }), ...(k3s_data_dir && { 'data-dir': k3s_data_dir }), ...k3s_agent },
  };
}
