import type { Position } from './errors.ts';
import type { Raw, Scalar } from './value.ts';

interface Origin {
  position: Position;
  entries: Map<Scalar, Position>;
}

const origins = new WeakMap<object, Origin>();

/** Records where a mapping or list was written; the caller fills in the entries. */
export function markOrigin(container: object, position: Position): Map<Scalar, Position> {
  const entries = new Map<Scalar, Position>();
  origins.set(container, { position, entries });
  return entries;
}

/** Where a mapping or list was written, or the entry of it with this key or index. */
export function positionOf(container: Raw, key?: Scalar | number): Position | undefined {
  if (container === null || typeof container !== 'object') return undefined;
  const origin = origins.get(container);
  return (key === undefined ? undefined : origin?.entries.get(key)) ?? origin?.position;
}
