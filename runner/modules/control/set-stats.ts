import type { JsonObject } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';

export const setStats: ShellModule<JsonObject, undefined> = {
  probe: async () => undefined,
  decide: (ansible_stats) => ({ steps: [], result: { ansible_stats } }),
};
