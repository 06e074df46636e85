import { clusterModules } from './cluster/catalogue.ts';
import type { Module } from './module.ts';

/** Every module by its canonical name. Its arguments and its other names are in schemas/modules/NAME.json. */
export const catalogue: Record<string, () => Promise<Module>> = {
  assert: async () => (await import('./assert.ts')).assert,
  command: async () => (await import('./command.ts')).command,
  copy: async () => (await import('./copy.ts')).copy,
  debug: async () => (await import('./debug.ts')).debug,
  fail: async () => (await import('./fail.ts')).fail,
  file: async () => (await import('./file.ts')).file,
  get_url: async () => (await import('./get-url.ts')).getUrl,
  lineinfile: async () => (await import('./lineinfile.ts')).lineinfile,
  package: async () => (await import('./package.ts')).packageModule,
  service: async () => (await import('./systemd.ts')).systemd,
  set_fact: async () => (await import('./set-fact.ts')).setFact,
  setup: async () => (await import('./setup.ts')).setup,
  shell: async () => (await import('./shell.ts')).shell,
  slurp: async () => (await import('./slurp.ts')).slurp,
  stat: async () => (await import('./stat.ts')).stat,
  systemd: async () => (await import('./systemd.ts')).systemd,
  template: async () => (await import('./template.ts')).template,
  wait_for: async () => (await import('./wait-for.ts')).waitFor,
  ...clusterModules,
};
