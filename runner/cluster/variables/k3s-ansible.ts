import { splitWords } from '../../connection/words.ts';
import { InputError, type Position } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import { overlay, parseConfig } from '../files/config.ts';
import { configOfFlags, parseFlags } from '../files/flags.ts';
import { fromInstaller } from './installer.ts';
import type { Variables } from './read.ts';

/** The variables of k3s-ansible that are more than another name for one of ours. */
export interface TheirVariables {
  token?: string;
  api_port?: number;
  extra_server_args?: string;
  extra_agent_args?: string;
  server_config_yaml?: string;
  agent_config_yaml?: string;
  registries_config_yaml?: string;
  extra_service_envs?: string[];
  extra_install_envs?: JsonObject;
  kubeconfig?: string;
  server_group?: string;
  agent_group?: string;
}

/** Names that any playbook might use. They are k3s-ansible's only beside one that is surely its own. */
export const GENERIC_NAMES = ['token', 'api_port', 'kubeconfig', 'server_group', 'agent_group'];
export const SIGNATURE_NAMES = ['api_endpoint', 'k3s_version'];

/** This path is how k3s-ansible asks for a merge. */
const MERGE = '~/.kube/config.new';

function configOf(name: string, args = '', yaml = ''): JsonObject {
  const flags = parseFlags(splitWords(args));
  if (!flags)
    throw new InputError(`${name} holds a word that is no flag.`, { remedy: 'Write each as --name or --name=value.' });
  return overlay(parseConfig(yaml, name.replace('extra_', '').replace('_args', '_config_yaml')), configOfFlags(flags));
}

/** There the agent's settings are for agents alone, while k3s_agent reaches servers too. */
export function fromK3sAnsible(
  given: Variables & TheirVariables,
  isInGroup: (group: string) => boolean,
  installerOrigin: Position | undefined,
): Variables {
  const isServer = (given.server_group ? [given.server_group] : ['server', 'master']).some(isInGroup);
  const isAgent = !isServer && (given.agent_group ? [given.agent_group] : ['agent', 'node']).some(isInGroup);
  const installer = fromInstaller(given.extra_install_envs ?? {}, installerOrigin);
  const environment = (given.extra_service_envs ?? []).map((line) => [
    line.split('=')[0],
    line.slice(line.indexOf('=') + 1),
  ]);
  const forAgent = isAgent ? configOf('extra_agent_args', given.extra_agent_args, given.agent_config_yaml) : {};
  const token = given.k3s_control_token ?? given.token;
  const kubeconfig = given.k3s_kubeconfig ?? (given.kubeconfig === MERGE ? undefined : given.kubeconfig);
  return {
    ...((isServer || isAgent) && { k3s_control_node: isServer }),
    ...given,
    ...installer.variables,
    ...(token !== undefined && { k3s_control_token: token }),
    ...(kubeconfig !== undefined && { k3s_kubeconfig: kubeconfig }),
    ...(given.kubeconfig === MERGE && { k3s_kubeconfig_merge: true }),
    ...(given.api_port !== undefined && given.api_port !== 6443 && { k3s_control_plane_port: given.api_port }),
    ...(given.registries_config_yaml && {
      k3s_registries: parseConfig(given.registries_config_yaml, 'registries_config_yaml'),
    }),
    k3s_server: overlay(
      installer.serverKeys,
      configOf('extra_server_args', given.extra_server_args, given.server_config_yaml),
      given.k3s_server,
    ),
    k3s_agent: overlay(isAgent ? installer.agentKeys : {}, forAgent, given.k3s_agent),
    k3s_service_env_vars: {
      ...installer.environment,
      ...Object.fromEntries(environment),
      ...given.k3s_service_env_vars,
    },
  };
}
