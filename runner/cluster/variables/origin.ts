import { positionOf } from '../../source/positions.ts';
import type { Scope } from '../../template/scope.ts';

export const originOf = (name: string, scope: Scope) => scope.origin?.(name);

export const originOfKey = (name: string, key: string, scope: Scope) =>
  positionOf(scope.lookup(name) ?? null, key) ?? originOf(name, scope);
