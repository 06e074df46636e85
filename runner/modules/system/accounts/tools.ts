import type { Script } from '../../../connection/script.ts';

export type Account = { uid: number; gid: number; comment: string; home: string; shell: string };

/** In days, where -1 means none. `expires` counts from 1970. */
export type Aging = { min: number; max: number; warn: number; inactive: number; expires: number };

export interface GroupArgs {
  name: string;
  state: 'present' | 'absent';
  gid?: number;
  system: boolean;
  local: boolean;
  force: boolean;
  non_unique: boolean;
  gid_min?: number;
  gid_max?: number;
}

export interface KeyArgs {
  generate_ssh_key: boolean;
  ssh_key_type: string;
  ssh_key_bits?: number;
  ssh_key_file?: string;
  ssh_key_comment?: string;
  ssh_key_passphrase?: string;
}

export interface UserArgs extends KeyArgs {
  name: string;
  state: 'present' | 'absent';
  uid?: number;
  non_unique: boolean;
  uid_min?: number;
  uid_max?: number;
  comment?: string;
  group?: string;
  groups?: string[];
  append: boolean;
  shell?: string;
  home?: string;
  create_home: boolean;
  move_home: boolean;
  skeleton?: string;
  umask?: string;
  system: boolean;
  seuser?: string;
  local: boolean;
  force: boolean;
  remove: boolean;
  password?: string;
  update_password: 'always' | 'on_create';
  password_lock?: boolean;
  expires?: number;
  password_expire_min?: number;
  password_expire_max?: number;
  password_expire_warn?: number;
  password_expire_account_disable?: number;
}

/** One family of programs that keep a host's accounts. */
export interface Tools {
  addGroup(args: GroupArgs): Script;
  setGid(args: GroupArgs, old: number, gid: number): Script;
  removeGroup(args: GroupArgs): Script;
  /** `group` is the name of the primary group. `hasNamesake` says that a group has the user's name already. */
  addUser(args: UserArgs, group: string | undefined, hasNamesake: boolean): Script;
  editUser(args: UserArgs, account: Account, changes: Partial<Account>): Script;
  removeUser(args: UserArgs): Script;
  setGroups(user: string, present: string[], wanted: string[]): Script;
  setLock(user: string, isLocked: boolean): Script;
  setAging(user: string, changes: Partial<Aging>): Script;
}
