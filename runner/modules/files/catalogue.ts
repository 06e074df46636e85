import type { Catalogue } from '../module.ts';

export const fileModules: Catalogue = {
  assemble: async () => (await import('./assemble.ts')).assemble,
  blockinfile: async () => (await import('./blockinfile.ts')).blockinfile,
  copy: async () => (await import('./copy.ts')).copy,
  fetch: async () => (await import('./fetch.ts')).fetch,
  file: async () => (await import('./file.ts')).file,
  find: async () => (await import('./find.ts')).find,
  ini_file: async () => (await import('./ini-file.ts')).iniFile,
  lineinfile: async () => (await import('./lineinfile.ts')).lineinfile,
  replace: async () => (await import('./replace.ts')).replace,
  slurp: async () => (await import('./slurp.ts')).slurp,
  stat: async () => (await import('./stat.ts')).stat,
  tempfile: async () => (await import('./tempfile.ts')).tempfile,
  template: async () => (await import('./template.ts')).template,
};
