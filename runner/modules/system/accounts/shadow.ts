import { posix } from 'node:path';
import { sh } from '../../../connection/script.ts';
import { flags, inTurn } from '../programs.ts';
import type { Tools } from './tools.ts';

/** Settings that stand in for those of /etc/login.defs. */
function definitions(settings: Record<string, string | number | undefined>): string[] {
  return Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : ['-K', `${name}=${value}`]));
}

/** The programs of the shadow suite, which nearly every distribution has. */
export const shadow: Tools = {
  addGroup({ name, gid, non_unique, system, gid_min, gid_max }) {
    const range = definitions({ GID_MIN: gid_min, GID_MAX: gid_max });
    return sh`groupadd ${flags({ '-g': gid, '-o': non_unique, '-r': system })} ${range} ${name}`;
  },

  setGid: ({ name, non_unique }, _, gid) => sh`groupmod ${flags({ '-g': gid, '-o': non_unique })} ${name}`,

  removeGroup: ({ name, force }) => sh`groupdel ${flags({ '-f': force })} ${name}`,

  addUser(args, group, hasNamesake) {
    const { name, uid, home, create_home } = args;
    const options = flags({
      ...{ '-u': uid, '-o': args.non_unique && uid !== undefined, '-r': args.system, '-Z': args.seuser },
      ...{ '-g': group, '-N': hasNamesake && group === undefined, '-c': args.comment, '-s': args.shell },
      ...{ '-d': home, '-m': create_home, '-M': !create_home, '-k': create_home && args.skeleton },
    });
    const settings = definitions({ UID_MIN: args.uid_min, UID_MAX: args.uid_max, UMASK: args.umask });
    return inTurn([
      // Older releases make no parents.
      create_home && !!home && sh`mkdir -p ${posix.dirname(home)}`,
      sh`useradd ${options} ${settings} ${name}`,
    ]);
  },

  editUser({ name, non_unique, move_home }, _, { uid, gid, comment, home, shell }) {
    const identity = { '-u': uid, '-o': non_unique && uid !== undefined, '-g': gid };
    return sh`usermod ${flags({ ...identity, '-c': comment, '-d': home, '-m': move_home && !!home, '-s': shell })} ${name}`;
  },

  removeUser: ({ name, force, remove }) => sh`userdel ${flags({ '-f': force, '-r': remove })} ${name}`,

  setGroups: (user, _, wanted) => sh`usermod -G ${wanted.join(',')} ${user}`,

  setLock: (user, isLocked) => sh`usermod ${isLocked ? '-L' : '-U'} ${user}`,

  setAging: (user, { min, max, warn, inactive, expires }) =>
    sh`chage ${flags({ '-m': min, '-M': max, '-W': warn, '-I': inactive, '-E': expires })} ${user}`,
};
