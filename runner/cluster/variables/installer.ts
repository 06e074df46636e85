import { InputError, type Position } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import { CONFIG_KEYS } from '../distributions/config-keys.ts';
import { keyOfVariable } from '../files/environment.ts';
import type { Variables } from './read.ts';

/* What k3s's install script makes of its environment, which k3s-ansible takes as extra_install_envs. */

const SETTINGS: Record<string, (value: string) => Partial<Variables>> = {
  INSTALL_K3S_BIN_DIR: (value) => ({ k3s_install_dir: value }),
  INSTALL_K3S_SYSTEMD_DIR: (value) => ({ k3s_systemd_unit_dir: value }),
};

/** k3s-ansible overrules the first four, and enables and starts the service itself. SELinux is left to prepare.yml. */
const WITHOUT_EFFECT =
  /^INSTALL_K3S_(VERSION|EXEC|SKIP_START|SKIP_DOWNLOAD|SKIP_ENABLE|FORCE_RESTART|SKIP_SELINUX_RPM|SELINUX_WARN)$/;
const FOR_THE_SERVICE = /^(K3S_|CONTAINERD_|(no|https?|all)_proxy$)/i;

export function fromInstaller(given: JsonObject, position: Position | undefined) {
  const variables: Partial<Variables> = {};
  const serverKeys: JsonObject = {};
  const environment: JsonObject = {};
  for (const [name, value] of Object.entries(given)) {
    const key = keyOfVariable(name, 'k3s');
    if (key) serverKeys[key] = String(value);
    else if (Object.hasOwn(SETTINGS, name)) Object.assign(variables, SETTINGS[name]?.(String(value)));
    else if (FOR_THE_SERVICE.test(name)) environment[name] = value;
    else if (!WITHOUT_EFFECT.test(name)) {
      throw new InputError(`Baton runs no install script, and has nothing that does the work of ${name}.`, {
        position,
        remedy: 'Take it out of extra_install_envs. k3s_github_url and k3s_binary say where the binary comes from.',
      });
    }
  }
  const agentKeys = Object.fromEntries(Object.entries(serverKeys).filter(([key]) => CONFIG_KEYS.agent.has(key)));
  return { variables, serverKeys, agentKeys, environment };
}
