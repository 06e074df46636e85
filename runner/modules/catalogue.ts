import { clusterModules } from './cluster/catalogue.ts';
import type { Module } from './module.ts';

/** Every module by its canonical name. Its arguments and its other names are in schemas/modules/NAME.json. */
export const catalogue: Record<string, () => Promise<Module>> = {
  assert: async () => (await import('./assert.ts')).assert,
  command: async () => (await import('./command.ts')).command,
  debug: async () => (await import('./debug.ts')).debug,
  fail: async () => (await import('./fail.ts')).fail,
  set_fact: async () => (await import('./set-fact.ts')).setFact,
  shell: async () => (await import('./shell.ts')).shell,
  ...clusterModules,
};
