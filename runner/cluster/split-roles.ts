import type { JsonObject } from '../source/value.ts';
import { textSetting } from './files/config.ts';
import type { HostFacts, HostView, Part } from './model.ts';

/* A server runs both the datastore and the control plane, unless its config turns one of them off. */

export const disables = (config: JsonObject, part: 'etcd' | 'apiserver') =>
  /^(true|1)$/i.test(textSetting(config, `disable-${part}`) ?? '');

export function onlyPartIn(config: JsonObject): Part | undefined {
  return disables(config, 'etcd') ? 'control-plane' : disables(config, 'apiserver') ? 'etcd' : undefined;
}

/** Such a server keeps nothing but the keys, which it fetches from a peer at every start. */
export const joinedAsControlPlane = ({ role, config, data }: HostFacts) =>
  role === 'server' && disables(config, 'etcd') && !data.wal && data.ca !== undefined && data.token !== undefined;

export const hasDatastore = ({ role, only }: HostView) => role === 'server' && only !== 'control-plane';

export const hasApi = ({ role, only }: HostView) => role === 'server' && only !== 'etcd';
