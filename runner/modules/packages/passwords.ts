import { InputError } from '../../source/errors.ts';
import type { TaskContext } from '../module.ts';

/** The passwords of the URLs in a text, which must not show in a diff, a message or a program's arguments. */
export function passwordsIn(text: string): string[] {
  return text.match(/(?<=:\/\/[^\s/:@]{0,256}:)[^\s/]+(?=@)/g) ?? [];
}

/** Masks them in all output from now on. */
export function keepPasswords(text: string, task: TaskContext): void {
  for (const password of passwordsIn(text)) task.keepSecret(password);
}

/** For options that become arguments, which every user of the host can read. */
export function refusePasswords(options: Record<string, unknown>, remedy: string): void {
  const name = Object.keys(options).find((each) => passwordsIn([options[each] ?? []].flat().join(' ')).length > 0);
  if (name)
    throw new InputError(`A URL in "${name}" holds a password, which the host's process list would show.`, { remedy });
}
