import { section } from '../../../cluster/remote/sections.ts';
import { type Script, sh } from '../../../connection/script.ts';
import type { ShellStep } from '../../module.ts';
import { giveUp } from '../../steps.ts';
import { change, differing, given, type Sections, settingsDiff } from '../programs.ts';
import { rowOf } from './database.ts';
import type { Aging, Tools, UserArgs } from './tools.ts';

/** A user's line in /etc/shadow. A user who has yet to be added has no password, and unknown aging. */
export interface Credentials {
  hash: string;
  aging: Partial<Aging>;
}

const DAY_SECONDS = 24 * 60 * 60;
const HASH = /^(?:\$\w+\$.+|[./\w]{13})$/;

const unlocked = (hash: string) => hash.replace(/^!+/, '');

/** Marks such as `!` and `*` say that there is no password. */
export const isSecret = (hash: string) => !/^[!*x]*$/.test(hash);

export const isPlainText = (password: string) => isSecret(password) && !HASH.test(unlocked(password));

function wantedAging(args: UserArgs): Partial<Aging> {
  const days = (count?: number) => (count === undefined ? undefined : Math.max(Math.floor(count), -1));
  return {
    min: days(args.password_expire_min),
    max: days(args.password_expire_max),
    warn: days(args.password_expire_warn),
    inactive: days(args.password_expire_account_disable),
    expires: days(args.expires && args.expires / DAY_SECONDS),
  };
}

export function credentialsSection(args: UserArgs): Script | undefined {
  const asked = [args.password, args.password_lock, ...Object.values(wantedAging(args))];
  if (asked.every((value) => value === undefined)) return undefined;
  const refusal = giveUp('/etc/shadow cannot be read. Run the task with become: true.');
  return section('shadow', sh`[ -r /etc/shadow ] || ${refusal}; grep -F -e ${`${args.name}:`} /etc/shadow`);
}

export function parseCredentials(name: string, sections: Sections): Credentials {
  const row = rowOf(name, sections.get('shadow'));
  if (!row) return { hash: '!', aging: {} };
  const [min, max, warn, inactive, expires] = row.slice(3).map((days) => (days ? Number(days) : -1));
  return { hash: row[1] ?? '', aging: { min, max, warn, inactive, expires } };
}

function hashStep(args: UserArgs, tools: Tools, hash: string, isNew: boolean): ShellStep | undefined {
  const { name, password, password_lock } = args;
  const isLocked = hash.startsWith('!');
  const differs = password !== undefined && (isNew ? password !== hash : unlocked(password) !== unlocked(hash));
  if (differs && (isNew || args.update_password === 'always')) {
    const stdin = `${name}:${password_lock && !password.startsWith('!') ? '!' : ''}${password}\n`;
    return { ...change(`set the password of ${name}`, sh`chpasswd -e`), stdin };
  }
  // To unlock a password that is not there would let anyone in.
  if (password_lock === undefined || password_lock === isLocked || (isLocked && !unlocked(hash))) return undefined;
  return change(`${isLocked ? 'unlock' : 'lock'} the password of ${name}`, tools.setLock(name, password_lock));
}

export function credentialSteps(args: UserArgs, tools: Tools, { hash, aging }: Credentials, isNew: boolean) {
  const changes = differing(aging, wantedAging(args));
  const diff = settingsDiff(`the aging of ${args.name}, in days`, aging, { ...aging, ...changes });
  return given([
    hashStep(args, tools, hash, isNew),
    Object.keys(changes).length > 0 &&
      change(`set the aging of ${args.name}`, tools.setAging(args.name, changes), diff),
  ]);
}
