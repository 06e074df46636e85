import { log } from '../system/log.ts';
import { repeat } from '../system/wait.ts';

export const UNINITIALIZED = 'node.cloudprovider.kubernetes.io/uninitialized';

export const isUninitialized = ({ spec }) => spec.taints?.some(({ key }) => key === UNINITIALIZED);

/** Lifts the taint that a kubelet with `cloud-provider=external` registers with. */
export function runCloudController(api) {
  repeat(2000, async () => {
    const { items } = await api.get('/api/v1/nodes?resourceVersion=0');
    for (const { metadata, spec } of items.filter(isUninitialized)) {
      const { name, resourceVersion } = metadata;
      const taints = spec.taints.filter(({ key }) => key !== UNINITIALIZED);
      await api.patch(`/api/v1/nodes/${name}`, { metadata: { resourceVersion }, spec: { taints } });
      log.info(`Successfully initialized node ${name} with cloud provider`);
    }
  });
}
