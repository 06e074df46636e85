import { section } from '../../../cluster/remote/sections.ts';
import { type Script, sh } from '../../../connection/script.ts';
import { linesOf, type Sections } from '../programs.ts';
import { busybox } from './busybox.ts';
import { shadow } from './shadow.ts';
import type { Account, Tools } from './tools.ts';

export interface Group {
  name: string;
  gid: number;
  members: string[];
}

/** Prints the entries with these names or numbers. Without getent, or with `local`, only the file is read. */
export function lookUp(database: 'passwd' | 'group', keys: readonly string[], local = false): Script {
  const patterns = keys.flatMap((key) => [
    '-e',
    /^\d+$/.test(key) ? `^\\([^:]*:[^:]*:\\)\\{0,1\\}${key}:` : `^${key.replace(/[\\.*^$[]/g, '\\$&')}:`,
  ]);
  const inFile = sh`grep ${patterns} ${`/etc/${database}`}`;
  return local ? inFile : sh`if command -v getent >/dev/null; then getent ${database} ${keys}; else ${inFile}; fi`;
}

/** Sets `$entry` to a user's line, and `$home` to the home in it. */
export function findUser(name: string, local = false): Script {
  return sh`entry=$(${lookUp('passwd', [name], local)}); home=\${entry%:*}; home=\${home##*:}`;
}

const rowsOf = (text?: string) => linesOf(text).map((line) => line.split(':'));

export const rowOf = (name: string, text?: string) => rowsOf(text).find((row) => row[0] === name);

export function parseAccount(name: string, text?: string): Account | undefined {
  const [found, , uid, gid, comment = '', home = '', shell = ''] = rowOf(name, text) ?? [];
  return found === undefined ? undefined : { uid: Number(uid), gid: Number(gid), comment, home, shell };
}

export function parseGroups(text?: string): Group[] {
  return rowsOf(text).map(([name = '', , gid, members = '']) => ({
    name,
    gid: Number(gid),
    members: members.split(','),
  }));
}

export const TOOLS_SECTION = section('useradd', sh`command -v useradd`);

export const toolsIn = (sections: Sections): Tools => (sections.get('useradd') ? shadow : busybox);

/** As in Ansible, check mode registers nothing of a user or group that would come or go. */
export function isRegistered({ state }: { state: string }, exists: boolean, check: boolean): boolean {
  return !check || exists === (state === 'present');
}
