import type { Catalogue } from '../module.ts';

export const fileModules: Catalogue = {
  copy: async () => (await import('./copy.ts')).copy,
  file: async () => (await import('./file.ts')).file,
  lineinfile: async () => (await import('./lineinfile.ts')).lineinfile,
  slurp: async () => (await import('./slurp.ts')).slurp,
  stat: async () => (await import('./stat.ts')).stat,
  template: async () => (await import('./template.ts')).template,
};
