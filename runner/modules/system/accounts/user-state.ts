import { heading, section } from '../../../cluster/remote/sections.ts';
import { lines, sh } from '../../../connection/script.ts';
import type { Shell } from '../../../connection/shell.ts';
import { given, inspect } from '../programs.ts';
import { findUser, type Group, lookUp, parseAccount, parseGroups, TOOLS_SECTION, toolsIn } from './database.ts';
import { type Credentials, credentialsSection, parseCredentials } from './password.ts';
import type { Account, Tools, UserArgs } from './tools.ts';
import { keySections, parseKey, type UserKey } from './user-key.ts';

export interface UserState {
  tools: Tools;
  account: Account | undefined;
  /** Those that the task names, those that the user is in if the task names any, and a new user's namesake. */
  groups: Group[];
  /** Whether the account's home is there, and the one that the task names. */
  hasHome: boolean;
  hasNewHome: boolean;
  credentials: Credentials;
  key: UserKey | undefined;
}

/** A list's items may hold commas too. */
export function groupsOf({ groups }: UserArgs): string[] | undefined {
  return groups?.flatMap((item) => item.split(',').map((name) => name.trim())).filter(Boolean);
}

/** Reads only what the task asks about, so that most users cost one or two programs. */
export async function probeUser(shell: Shell, args: UserArgs): Promise<UserState> {
  const { name, local, home } = args;
  const named = given([args.group, ...(groupsOf(args) ?? [])]);
  const details = lines([
    heading('groups'),
    sh`[ "$entry" ] || ${lookUp('group', [name], local)}`,
    named.length > 0 && lookUp('group', named, local),
    args.groups && sh`grep -F -e ${name} /etc/group`,
    sh`[ ! -e "$home" ] || ${heading('home')}`,
    !!home && sh`[ ! -e ${home} ] || ${heading('new home')}`,
    credentialsSection(args),
    args.generate_ssh_key && keySections(args),
  ]);
  const sections = await inspect(shell, [
    TOOLS_SECTION,
    section('passwd', sh`${findUser(name, local)}; printf %s "$entry"`),
    args.state === 'present' && details,
  ]);
  return {
    tools: toolsIn(sections),
    account: parseAccount(name, sections.get('passwd')),
    groups: parseGroups(sections.get('groups')),
    hasHome: sections.has('home'),
    hasNewHome: sections.has('new home'),
    credentials: parseCredentials(name, sections),
    key: parseKey(sections),
  };
}
