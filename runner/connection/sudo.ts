import { TaskError } from '../source/errors.ts';
import type { Become, Channel } from './link.ts';
import { randomToken } from './protocol.ts';
import { type Script, sh } from './script.ts';
import { splitWords } from './words.ts';

/** Trying a wrong password again could lock the account, so this one is remembered. */
export class WrongSudoPassword extends TaskError {}

/** How a shell is started: a command for the login shell, and what must happen before it can be sent a script. */
interface Launch {
  command: Script;
  admitted(channel: Channel): Promise<void>;
}

export function launch(host: string, become: Become | undefined): Launch {
  // Nothing but the shell reads these two's input, so requests can follow without waiting for an answer.
  if (!become) return { command: sh`exec /bin/sh`, admitted: async () => {} };
  const { user, password } = become;
  const flags = splitWords(become.flags || '-H').flatMap(withoutAsking);
  const sudo = [...splitWords(become.executable || 'sudo'), ...flags];
  if (!password) return { command: sh`exec ${sudo} -n -u ${user} -- /bin/sh`, admitted: async () => {} };

  const [prompt, welcome] = [randomToken(), randomToken()];
  return {
    command: sh`exec ${sudo} -S -p ${`[${prompt}]`} -u ${user} -- /bin/sh -c ${`echo ${welcome}; exec /bin/sh`}`,
    // The password is sent only when asked for, or the shell would run it; scripts only after the welcome, or
    // sudo would take their lines for guesses.
    admitted: (channel) =>
      new Promise((resolve, reject) => {
        let asked = false;
        const wrong = new WrongSudoPassword(`sudo on ${host} did not accept the password.`, {
          remedy: "Give the login user's password with -K, or correct ansible_become_password.",
        });
        if (/[\n\0]/.test(password)) return reject(wrong);
        const stopAnswering = watch(channel.stderr, prompt, () => {
          if (asked) return reject(wrong);
          asked = true;
          channel.stdin.write(`${password}\n`);
        });
        const stopWaiting = watch(channel.stdout, welcome, () => {
          stopAnswering();
          stopWaiting();
          resolve();
        });
        channel.ended.then(() => {
          stopAnswering();
          stopWaiting();
        });
      }),
  };
}

/** Whether sudo may ask for a password, and where it reads one, is for Baton to say. */
function withoutAsking(flag: string): string[] {
  const rest = /^-[EHPSikns]+$/.test(flag) ? flag.replace(/[nS]/g, '') : flag;
  return ['-', '--non-interactive', '--stdin'].includes(rest) ? [] : [rest];
}

/** Calls back whenever the token passes. It may be wrapped in other text, as sudo-rs does with a prompt. */
function watch(stream: Channel['stdout'], token: string, seen: () => void): () => void {
  let tail = '';
  const listener = (chunk: Buffer) => {
    const parts = (tail + chunk.toString('latin1')).split(token);
    tail = parts.pop()?.slice(-token.length) ?? '';
    parts.forEach(seen);
  };
  stream.on('data', listener);
  return () => stream.off('data', listener);
}

const REMEDIES: [RegExp, string][] = [
  [/password is required|authentication is required/, 'Pass -K to be asked for it, or set ansible_become_password.'],
  [/must have a tty/, 'Add "Defaults:USER !requiretty" for the login user to sudoers.'],
  [/sudo:? (command )?not found|sudo: No such file|command.* sudo/i, 'Install sudo there, or log in as that user.'],
  [/unknown user|user .* not found/, 'Create that user first, or correct become_user.'],
];

/** Explains a sudo that exited without starting the shell. */
export function sudoRefusal(host: string, { user }: Become, said: string): TaskError {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(said))?.[1];
  return new TaskError(`Cannot become ${user} on ${host}: ${said}`, {
    remedy: remedy ?? `Let the login user run /bin/sh as ${user} in sudoers; if that needs a password, pass -K.`,
  });
}
