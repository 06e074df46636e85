import type { Catalogue } from '../module.ts';

export const controlModules: Catalogue = {
  add_host: async () => (await import('./add-host.ts')).addHost,
  assert: async () => (await import('./assert.ts')).assert,
  async_status: async () => (await import('./async-status.ts')).asyncStatus,
  debug: async () => (await import('./debug.ts')).debug,
  fail: async () => (await import('./fail.ts')).fail,
  group_by: async () => (await import('./group-by.ts')).groupBy,
  pause: async () => (await import('./pause.ts')).pause,
  ping: async () => (await import('./ping.ts')).ping,
  set_fact: async () => (await import('./set-fact.ts')).setFact,
  set_stats: async () => (await import('./set-stats.ts')).setStats,
  validate_argument_spec: async () => (await import('./validate-argument-spec.ts')).validateArgumentSpec,
};
