import type { Catalogue } from '../module.ts';

export const commandModules: Catalogue = {
  command: async () => (await import('./command.ts')).command,
  get_url: async () => (await import('./get-url.ts')).getUrl,
  shell: async () => (await import('./shell.ts')).shell,
  wait_for: async () => (await import('./wait-for.ts')).waitFor,
};
