import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UnreachableError } from '../../source/errors.ts';
import { expandHome } from '../../source/home.ts';
import type { Login } from '../link.ts';
import { lastWords } from '../session-errors.ts';
import { splitWords } from '../words.ts';
import { Settings } from './settings.ts';

/** `Match exec` may run anything. */
const CONFIG_SECONDS = 30;

/** What `ssh` would be told on its command line. */
export interface Destination {
  /** The host as errors name it. */
  label: string;
  address: string;
  options: string[];
}

function flag(name: string, value: string | number | undefined): string[] {
  return value ? [name, String(value)] : [];
}

/** The first value given wins in ssh, so the inventory's come before free-form arguments, as in Ansible. */
export function destinationOf(login: Login): Destination {
  const { name, address, port, user, keyFile, hostKeyChecking, sshArguments = '' } = login;
  const options = [
    ...(hostKeyChecking === false ? ['-o', 'StrictHostKeyChecking=no'] : []),
    ...flag('-p', port),
    ...flag('-l', user),
    // Unlike -i, this keeps a file that is missing, so that a failed login can say so.
    ...(keyFile ? ['-o', `IdentityFile=${JSON.stringify(expandHome(keyFile).replaceAll('%', '%%'))}`] : []),
    ...splitWords(sshArguments),
  ];
  return { label: name, address, options };
}

/** The last hop of a ProxyJump chain. As in ssh, of the target's own options only -F applies to it. */
export function jumpHostOf(chain: string, { options }: Destination): Destination {
  const hops = chain.split(',');
  const last = (hops.pop() ?? '').replace(/^ssh:\/\//, '');
  const [, user, bracketed, plain = last, port] = /^(?:(.+)@)?(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(last) ?? [];
  const configFile = options.filter((option, index) => option.startsWith('-F') || options[index - 1] === '-F');
  return {
    label: `the jump host ${last}`,
    address: bracketed ?? plain,
    options: [...configFile, ...flag('-l', user), ...flag('-p', port), ...flag('-J', hops.join(','))],
  };
}

/** Lets OpenSSH itself read ssh_config and the arguments, so that Include, Match and the rest mean what they do there. */
export async function readSettings({ label, address, options }: Destination): Promise<Settings> {
  // With a RemoteCommand, ssh rejects a stray word where it would otherwise take it for the host.
  const words = ['-G', '-T', ...options, '-o', 'RemoteCommand=true', '--', address];
  try {
    const { stdout } = await promisify(execFile)('ssh', words, { timeout: CONFIG_SECONDS * 1000 });
    return new Settings(stdout);
  } catch (error) {
    const { code, killed, stderr = '' } = error as { code?: string; killed?: boolean; stderr?: string };
    if (code === 'ENOENT') {
      throw new UnreachableError(`Cannot read the SSH settings of ${label}: there is no ssh command here.`, {
        remedy: 'Install the OpenSSH client (openssh-client) on the controller.',
      });
    }
    let cause = lastWords(stderr.replace(/^usage:.*/ms, ''));
    if (killed) cause = `ssh -G did not finish within ${CONFIG_SECONDS} s`;
    if (stderr.includes('command-line and remote command')) cause = 'one of the SSH arguments is not an option';
    throw new UnreachableError(`Cannot read the SSH settings of ${label}: ${cause}`, {
      remedy: 'Correct ssh_config, ansible_host, ansible_ssh_common_args or ansible_ssh_extra_args.',
    });
  }
}
