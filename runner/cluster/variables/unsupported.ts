import { InputError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import { isTruthy, toText, variable } from '../../template/index.ts';
import type { Scope } from '../../template/scope.ts';
import { UNSUPPORTED_KEYS } from '../distributions/config-keys.ts';
import { originOf, originOfKey } from './origin.ts';

const CHANGES_THE_NODE = 'Baton does not support it, since it could not tell whether such a node is healthy.';

const KEYS: Record<string, string> = {
  server: 'Baton picks the join address; k3s_registration_address sets one for agents.',
  'cluster-init': 'Baton picks the primary; k3s_etcd_datastore: true asks for etcd.',
  token: 'Use k3s_control_token.',
  'token-file': 'Use k3s_control_token.',
  config: 'Use k3s_config_file.',
  'cluster-reset': 'In a config file it would reset the cluster at every start. Use recover.yml.',
  'cluster-reset-restore-path': 'In a config file it would restore the cluster at every start. Use restore.yml.',
  ...Object.fromEntries(UNSUPPORTED_KEYS.map((key) => [key, CHANGES_THE_NODE])),
};

/** Variables of xanmanning.k3s that ask for what cannot be had. */
export function refuseUnsupportedVariables(scope: Scope): void {
  const text = (name: string) => toText(variable(name, scope) ?? '');
  const refuse = (name: string, cause: string, remedy: string) => {
    throw new InputError(cause, { position: originOf(name, scope), remedy });
  };
  const dump = 'pyratlabs_issue_controller_dump';
  if (isTruthy(variable(dump, scope) ?? null))
    refuse(dump, `Baton does not support the variable ${dump}.`, 'Use baton status --json.');
  const dropIns = 'k3s_config_yaml_d_dir';
  if (
    !['', '/etc/rancher/k3s/config.yaml.d', `${text('k3s_config_file')}.d`].includes(text(dropIns).replace(/\/$/, ''))
  ) {
    const cause = `k3s would not read ${dropIns}: its drop-ins are in the folder that is named after its config file.`;
    refuse(dropIns, cause, 'Take the variable out, or set k3s_config_file to match.');
  }
}

export function refuseUnsupportedKeys(name: string, config: JsonObject, scope: Scope): void {
  const key = Object.keys(config).find(
    (key) => Object.hasOwn(KEYS, key) && config[key] !== false && config[key] !== '',
  );
  if (key === undefined) return;
  throw new InputError(`${name} cannot set "${key}".`, { position: originOfKey(name, key, scope), remedy: KEYS[key] });
}
