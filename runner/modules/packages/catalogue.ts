import type { Catalogue } from '../module.ts';

export const packageModules: Catalogue = {
  package: async () => (await import('./package.ts')).packageModule,
};
