import { hostname } from 'node:os';
import { fatal } from '../system/children.ts';
import { ignoreNotFound } from '../system/http.ts';
import { repeat } from '../system/wait.ts';

const LEASES = '/apis/coordination.k8s.io/v1/namespaces/kube-system/leases';
const DURATION_SECONDS = 45;
const RENEW_DEADLINE_MS = 30_000;
const RETRY_MS = 2000;

/** Resolves once this server holds the Lease. It keeps it from then on, and dies if it cannot. */
export function acquireLease(api, name) {
  const holderIdentity = hostname();
  let seen = { version: '', at: 0 };
  let deadline;

  async function claim() {
    const lease = await api.get(`${LEASES}/${name}`).catch(ignoreNotFound);
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    const spec = { holderIdentity, leaseDurationSeconds: DURATION_SECONDS, renewTime };
    if (!lease) return api.create(LEASES, { metadata: { name }, spec });

    // Expiry is judged by this host's clock, from when it last saw the Lease change.
    if (lease.metadata.resourceVersion !== seen.version)
      seen = { version: lease.metadata.resourceVersion, at: Date.now() };
    const taken = lease.spec.holderIdentity && lease.spec.holderIdentity !== holderIdentity;
    if (taken && Date.now() - seen.at < DURATION_SECONDS * 1000) return undefined;
    return api.replace(`${LEASES}/${name}`, { ...lease, spec });
  }

  return new Promise((acquired) => {
    repeat(RETRY_MS, async () => {
      if (!(await claim())) return;
      clearTimeout(deadline);
      deadline = setTimeout(() => fatal(`leaderelection lost for ${name}`), RENEW_DEADLINE_MS);
      acquired(undefined);
    });
  });
}
