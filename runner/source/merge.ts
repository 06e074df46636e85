import type { Raw, RawDict } from './value.ts';

/** Variables, lowest precedence first, as one mapping. With `deep`, which is hash_behaviour=merge, mappings are merged. */
export function combine(layers: readonly RawDict[], deep: boolean): RawDict {
  const combined: RawDict = new Map();
  for (const layer of layers) {
    for (const [name, value] of layer) combined.set(name, deep ? merge(combined.get(name), value) : value);
  }
  return combined;
}

export function merge(low: Raw | undefined, high: Raw): Raw {
  return low instanceof Map && high instanceof Map ? combine([low, high], true) : high;
}
