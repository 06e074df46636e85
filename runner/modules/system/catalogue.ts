import type { Catalogue } from '../module.ts';

export const systemModules: Catalogue = {
  service: async () => (await import('./systemd.ts')).systemd,
  systemd: async () => (await import('./systemd.ts')).systemd,
};
