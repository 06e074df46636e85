import { InputError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import { isTruthy, toText, variable } from '../../template/index.ts';
import type { Scope } from '../../template/scope.ts';
import { UNSUPPORTED_KEYS } from '../distributions/config-keys.ts';
import { originOf, originOfKey } from './origin.ts';

const FIXED_PATH = 'Baton keeps this at its usual path. Take the variable out.';

/** Variables of xanmanning.k3s and k3s-ansible that Baton cannot honour, unless they are empty or have this value. */
const VARIABLES: Record<string, { harmless?: string; remedy: string }> = {
  k3s_config_file: { harmless: '/etc/rancher/k3s/config.yaml', remedy: FIXED_PATH },
  k3s_config_yaml_d_dir: { harmless: '/etc/rancher/k3s/config.yaml.d', remedy: FIXED_PATH },
  k3s_token_location: { harmless: '/etc/rancher/k3s/cluster-token', remedy: FIXED_PATH },
  k3s_systemd_unit_dir: { harmless: '/etc/systemd/system', remedy: FIXED_PATH },
  k3s_control_delegate: { remedy: 'Name the primary with k3s_handoff.' },
  k3s_primary_control_node: { remedy: 'Name the primary with k3s_handoff.' },
  pyratlabs_issue_controller_dump: { remedy: 'Use baton status --json.' },
  extra_install_envs: { remedy: 'Baton runs no installer. Use k3s_server, k3s_agent or k3s_service_env_vars.' },
  user_kubectl: { remedy: "Baton puts no credentials in a user's home on the hosts. Use the fetched kubeconfig." },
  server_group: { harmless: 'server', remedy: 'Set k3s_control_node: true for that group.' },
  agent_group: { harmless: 'agent', remedy: 'Hosts that are not servers are agents. Take the variable out.' },
  systemd_dir: { harmless: '/etc/systemd/system', remedy: FIXED_PATH },
};

const CHANGES_THE_NODE = 'Baton does not support it, since it could not tell whether such a node is healthy.';

const KEYS: Record<string, string> = {
  server: 'Baton picks the join address; k3s_registration_address sets one for agents.',
  'cluster-init': 'Baton picks the primary; k3s_etcd_datastore: true asks for etcd.',
  token: 'Use k3s_control_token.',
  'token-file': 'Use k3s_control_token.',
  config: FIXED_PATH,
  'cluster-reset': 'In a config file it would reset the cluster at every start. Use recover.yml.',
  'cluster-reset-restore-path': 'In a config file it would restore the cluster at every start. Use restore.yml.',
  ...Object.fromEntries(UNSUPPORTED_KEYS.map((key) => [key, CHANGES_THE_NODE])),
};

export function refuseUnsupportedVariables(scope: Scope): void {
  for (const [name, { harmless, remedy }] of Object.entries(VARIABLES)) {
    const value = variable(name, scope) ?? null;
    if (!isTruthy(value) || toText(value) === harmless) continue;
    throw new InputError(`Baton does not support the variable ${name}.`, { position: originOf(name, scope), remedy });
  }
}

export function refuseUnsupportedKeys(name: string, config: JsonObject, scope: Scope): void {
  const key = Object.keys(config).find(
    (key) => Object.hasOwn(KEYS, key) && config[key] !== false && config[key] !== '',
  );
  if (key === undefined) return;
  throw new InputError(`${name} cannot set "${key}".`, { position: originOfKey(name, key, scope), remedy: KEYS[key] });
}
