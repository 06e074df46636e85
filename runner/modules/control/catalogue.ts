import type { Catalogue } from '../module.ts';

export const controlModules: Catalogue = {
  assert: async () => (await import('./assert.ts')).assert,
  debug: async () => (await import('./debug.ts')).debug,
  fail: async () => (await import('./fail.ts')).fail,
  set_fact: async () => (await import('./set-fact.ts')).setFact,
};
