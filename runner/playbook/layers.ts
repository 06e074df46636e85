import type { Position } from '../source/errors.ts';
import { merge } from '../source/merge.ts';
import { positionOf } from '../source/positions.ts';
import type { Raw, Scalar } from '../source/value.ts';
import type { Scope } from '../template/scope.ts';

export interface Layer {
  get(name: string): Raw | undefined;
  keys(): Iterable<Scalar>;
  origin?(name: string): Position | undefined;
}

/** A scope that looks through its layers, highest precedence first, and copies none of them. */
export function layered(layers: readonly Layer[]): Scope {
  return {
    lookup(name) {
      for (const layer of layers) {
        const value = layer.get(name);
        if (value !== undefined) return value;
      }
      return undefined;
    },
    names: () => new Set(layers.flatMap((layer) => Array.from(layer.keys(), String))),
    origin(name) {
      const layer = layers.find((each) => each.get(name) !== undefined);
      return layer instanceof Map ? positionOf(layer, name) : layer?.origin?.(name);
    },
  };
}

export function asLayer(scope: Scope): Layer {
  return { get: (name) => scope.lookup(name), keys: () => scope.names(), origin: (name) => scope.origin?.(name) };
}

/** A layer that holds nothing, and tells of each name that is looked up. */
export function watching(seen: (name: string) => void): Layer {
  return { get: (name) => void seen(name), keys: () => [] };
}

/** As `layered`, but a mapping is merged with those of the same name below it. */
export function merging(layers: readonly Layer[]): Scope {
  const over = (lower: Raw | undefined, upper: Raw | undefined) => (upper === undefined ? lower : merge(lower, upper));
  return { ...layered(layers), lookup: (name) => layers.map((layer) => layer.get(name)).reduceRight(over, undefined) };
}
