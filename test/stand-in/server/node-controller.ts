import { log } from '../system/log.ts';
import { repeat } from '../system/wait.ts';

/** The change to one Node's metadata that is due, if any. */
async function reconcile(metadata, finalizer, { onRemove, onChange = (_metadata) => undefined }) {
  const finalizers = metadata.finalizers ?? [];
  const held = finalizers.includes(finalizer);
  if (!metadata.deletionTimestamp) return held ? onChange(metadata) : { finalizers: [...finalizers, finalizer] };
  if (!held) return undefined;
  await onRemove(metadata);
  return { finalizers: finalizers.filter((other) => other !== finalizer) };
}

/** Puts a finalizer on every Node, so that a deletion stays pending until `handler.onRemove` has succeeded. */
export function runNodeController(api, handler) {
  async function sync({ metadata }) {
    const { name, resourceVersion } = metadata;
    try {
      const change = await reconcile(metadata, `wrangler.cattle.io/${handler.name}`, handler);
      if (change) await api.patch(`/api/v1/nodes/${name}`, { metadata: { ...change, resourceVersion } });
    } catch (error) {
      if (error.status !== 409)
        log.error(`error syncing '${name}': handler ${handler.name}: ${error.message}, requeuing`);
    }
  }
  repeat(700, async () => Promise.all((await api.get('/api/v1/nodes?resourceVersion=0')).items.map(sync)));
}
