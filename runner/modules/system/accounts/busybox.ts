import { lines, type Script, sh } from '../../../connection/script.ts';
import { giveUp } from '../../steps.ts';
import { flags, inTurn } from '../programs.ts';
import type { Tools } from './tools.ts';

/** After the program come a column, the text to find in it, and then pairs of a column and its new text. */
const SET_COLUMNS = `BEGIN { FS = OFS = ":"; count = ARGC; ARGC = 1 }
$ARGV[1] "" == ARGV[2] "" { for (at = 3; at < count; at += 2) $ARGV[at] = ARGV[at + 1] } 1`;

/** BusyBox has no program that edits an entry. As its own programs do, this takes FILE+ as lock and as draft. */
function setColumns(
  file: string,
  where: [number, string | number],
  columns: Record<number, string | number | undefined>,
) {
  const draft = `${file}+`;
  return lines([
    sh`(umask 077; set -C; : >${draft}) || exit`,
    sh`cp -p ${file} ${draft} && awk ${SET_COLUMNS} ${where} ${flags(columns)} <${file} >${draft} && mv ${draft} ${file} ||`,
    sh`{ rm -f ${draft}; exit 1; }`,
  ]);
}

function unlessGiven(options: Record<string, unknown>, script: Script): Script {
  const name = Object.keys(options).find((option) => options[option] !== undefined && options[option] !== false);
  return name ? giveUp(`BusyBox's programs have nothing like ${name}. Install the shadow package.`) : script;
}

export const busybox: Tools = {
  addGroup: ({ name, gid, system, non_unique, gid_min, gid_max }) =>
    unlessGiven({ non_unique, gid_min, gid_max }, sh`addgroup ${flags({ '-g': gid, '-S': system })} ${name}`),

  setGid: ({ name, non_unique }, old, gid) =>
    lines([
      !non_unique && sh`! grep -q ${`^[^:]*:[^:]*:${gid}:`} /etc/group || ${giveUp(`The GID ${gid} is in use.`)}`,
      setColumns('/etc/group', [1, name], { 3: gid }),
      setColumns('/etc/passwd', [4, old], { 4: gid }),
    ]),

  removeGroup: ({ name }) => sh`delgroup ${name}`,

  addUser(args, group, hasNamesake) {
    const { name, non_unique, uid_min, uid_max, umask, seuser } = args;
    const primary = group ?? (hasNamesake && name);
    const options = flags({
      ...{ '-u': args.uid, '-S': args.system, '-G': primary, '-g': args.comment },
      ...{ '-s': args.shell, '-h': args.home, '-H': !args.create_home, '-k': args.skeleton },
    });
    // adduser also lists the user as a member of its primary group, which `groups` would then have to name.
    const unlist = primary && args.groups ? sh`&& delgroup ${name} ${primary}` : sh``;
    return unlessGiven({ non_unique, uid_min, uid_max, umask, seuser }, sh`adduser -D ${options} ${name} ${unlist}`);
  },

  editUser({ name, non_unique, move_home }, old, { uid, gid, comment, home, shell }) {
    const folder = home ?? old.home;
    const handOver = (test: string, id: number, owner: string) =>
      sh`[ ! -d ${folder} ] || find ${folder} -xdev ${test} ${id} -exec chown -h ${owner} {} +`;
    return inTurn([
      uid !== undefined &&
        !non_unique &&
        sh`! grep -q ${`^[^:]*:[^:]*:${uid}:`} /etc/passwd || ${giveUp(`The UID ${uid} is in use.`)}`,
      move_home && !!home && sh`[ ! -d ${old.home} ] || mv -T ${old.home} ${home}`,
      setColumns('/etc/passwd', [1, name], { 3: uid, 4: gid, 5: comment, 6: home, 7: shell }),
      // The home of a system account may be / or /var, which is not the account's to take along.
      sh`[ "$(stat -c %u ${folder} 2>/dev/null)" = ${old.uid} ] || exit 0`,
      uid !== undefined && handOver('-user', old.uid, String(uid)),
      gid !== undefined && handOver('-group', old.gid, `:${gid}`),
    ]);
  },

  removeUser: ({ name, remove }) => sh`deluser ${flags({ '--remove-home': remove })} ${name}`,

  setGroups: (user, present, wanted) =>
    inTurn([
      ...wanted.filter((group) => !present.includes(group)).map((group) => sh`addgroup ${user} ${group}`),
      ...present.filter((group) => !wanted.includes(group)).map((group) => sh`delgroup ${user} ${group}`),
    ]),

  setLock: (user, isLocked) => sh`passwd ${isLocked ? '-l' : '-u'} ${user}`,

  setAging(user, changes) {
    const [min, max, warn, inactive, expires] = (['min', 'max', 'warn', 'inactive', 'expires'] as const).map((name) =>
      changes[name] === -1 ? '' : changes[name],
    );
    return setColumns('/etc/shadow', [1, user], { 4: min, 5: max, 6: warn, 7: inactive, 8: expires });
  },
};
