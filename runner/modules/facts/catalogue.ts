import type { Catalogue } from '../module.ts';

export const factModules: Catalogue = {
  setup: async () => (await import('./setup.ts')).setup,
};
