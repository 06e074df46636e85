import { posix } from 'node:path';
import { type Script, sh } from '../../../connection/script.ts';
import type { JsonObject } from '../../../source/value.ts';
import type { ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { change, differing, given, inTurn, settingsDiff } from '../programs.ts';
import { reporting } from '../reporting.ts';
import { type Group, isRegistered } from './database.ts';
import { credentialSteps, isPlainText, isSecret } from './password.ts';
import type { UserArgs } from './tools.ts';
import { keyStep } from './user-key.ts';
import { groupsOf, probeUser, type UserState } from './user-state.ts';

const READ_HOME_MODE = `$1 == "UMASK" { mask = $2 } $1 == "HOME_MODE" { mode = $2 } END { print mask == "" ? 22 : mask, mode }`;

function findGroup({ groups }: UserState, key: string | undefined): Group | undefined {
  return groups.find(({ name }) => name === key) ?? groups.find(({ gid }) => String(gid) === key);
}

/** For an account that is there already, and as useradd would have made it. */
function makeHome({ name, skeleton = '/etc/skel' }: UserArgs, home: string): Script {
  return inTurn([
    sh`mkdir -p ${posix.dirname(home)} && mkdir -m 700 ${home}`,
    sh`[ ! -d ${skeleton} ] || cp -a ${`${skeleton}/.`} ${home}`,
    sh`set -- $(cat /etc/login.defs 2>/dev/null | awk ${READ_HOME_MODE})`,
    sh`chmod "\${2:-$(printf %o $((0777 & ~0$1)))}" ${home} && chown -hR ${`${name}:`} ${home}`,
  ]);
}

function accountSteps(args: UserArgs, state: UserState): ShellStep[] {
  const { name, uid, comment, home, shell } = args;
  const { tools, account } = state;
  const subject = `the user ${name}`;
  const group = findGroup(state, args.group);
  const changes = differing(account ?? {}, { uid, gid: group?.gid, comment, home, shell });
  const diff = settingsDiff(subject, account ? { name, ...account } : {}, { name, ...account, ...changes });
  if (!account) return [change(`add ${subject}`, tools.addUser(args, group?.name, !!findGroup(state, name)), diff)];
  const fields = Object.keys(changes).join(', ');
  const hasHome = changes.home ? state.hasNewHome || (args.move_home && state.hasHome) : state.hasHome;
  const folder = home ?? account.home;
  return given([
    !!fields && change(`set ${fields} of ${subject}`, tools.editUser(args, account, changes), diff),
    args.create_home && !hasHome && !!folder && change(`make ${folder}`, makeHome(args, folder)),
  ]);
}

function membershipStep(args: UserArgs, state: UserState): ShellStep | undefined {
  const named = groupsOf(args)?.map((key) => findGroup(state, key)?.name ?? key);
  if (!named) return undefined;
  const joined = state.groups.filter(({ members }) => members.includes(args.name)).map(({ name }) => name);
  const present = [...new Set(joined)].sort();
  const wanted = [...new Set([...named, ...(args.append ? present : [])])].sort();
  if (String(present) === String(wanted)) return undefined;
  const diff = settingsDiff(`the user ${args.name}`, { groups: present.join(', ') }, { groups: wanted.join(', ') });
  return change(`set the groups of ${args.name}`, state.tools.setGroups(args.name, present, wanted), diff);
}

function presentSteps(args: UserArgs, state: UserState): ShellStep[] {
  const { tools, account, credentials, key } = state;
  const missing = given([args.group, ...(groupsOf(args) ?? [])]).find((name) => !findGroup(state, name));
  if (missing !== undefined) {
    return [blocked(`${account ? 'change' : 'add'} the user ${args.name}`, `Group ${missing} does not exist.`)];
  }
  return given([
    ...accountSteps(args, state),
    membershipStep(args, state),
    ...credentialSteps(args, tools, credentials, !account),
    args.generate_ssh_key && (!key || args.force) && keyStep(args),
  ]);
}

function echoedOptions(args: UserArgs, exists: boolean): JsonObject {
  const { name, state, force, remove, append, move_home, system, create_home } = args;
  if (state === 'absent') return { name, state, ...(exists && { force, remove }) };
  return {
    ...{ name, state, ...(exists ? { append, move_home } : { system, create_home }) },
    ...(args.password !== undefined && { password: 'NOT_LOGGING_PASSWORD' }),
  };
}

export const user = reporting<UserArgs, UserState & { check: boolean }>({
  async probe(args, { shell, check, keepSecret }) {
    if (args.password && isSecret(args.password)) keepSecret(args.password);
    if (args.ssh_key_passphrase) keepSecret(args.ssh_key_passphrase);
    return { ...(await probeUser(shell, args)), check };
  },

  decide(args, state) {
    const { name, password } = args;
    const { tools, account } = state;
    const result = isRegistered(args, !!account, state.check) ? echoedOptions(args, !!account) : {};
    if (args.state === 'absent') {
      const diff = settingsDiff(`the user ${name}`, { name, ...account }, {});
      return { steps: account ? [change(`remove the user ${name}`, tools.removeUser(args), diff)] : [], result };
    }
    const warnings = [`The password of ${name} does not look like a hash. Pass it through password_hash.`];
    return { steps: presentSteps(args, state), result, ...(password && isPlainText(password) && { warnings }) };
  },

  report({ state, groups }, { account, key }) {
    if (!account || state === 'absent') return {};
    const { gid, ...fields } = account;
    return { result: { ...fields, group: gid, ...(groups && { groups: groups.join(',') }), ...key } };
  },
});
