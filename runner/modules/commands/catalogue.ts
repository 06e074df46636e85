import type { Catalogue } from '../module.ts';

export const commandModules: Catalogue = {
  command: async () => (await import('./command.ts')).command,
  get_url: async () => (await import('./get-url.ts')).getUrl,
  git: async () => (await import('./git.ts')).git,
  raw: async () => (await import('./raw.ts')).raw,
  script: async () => (await import('./script.ts')).script,
  shell: async () => (await import('./shell.ts')).shell,
  synchronize: async () => (await import('./synchronize.ts')).synchronize,
  unarchive: async () => (await import('./unarchive.ts')).unarchive,
  uri: async () => (await import('./uri.ts')).uri,
  wait_for: async () => (await import('./wait-for.ts')).waitFor,
};
