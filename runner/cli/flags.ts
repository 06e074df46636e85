import { type Command, InvalidArgumentError, Option } from 'commander';
import { defaultForks } from '../engine/options.ts';

export interface VaultFlags {
  vaultId?: string[];
  vaultPasswordFile?: string[];
  askVaultPass?: boolean;
}

/** What every command that reads an inventory takes. */
export interface InventoryFlags extends VaultFlags {
  inventory?: string[];
  limit?: string;
}

/** What every command that reaches hosts takes. */
export interface HostFlags extends InventoryFlags {
  extraVars?: string[];
  user?: string;
  privateKey?: string;
  askPass?: boolean;
  askBecomePass?: boolean;
  connectionPasswordFile?: string;
  becomePasswordFile?: string;
  timeout?: number;
  connection?: string;
  sshCommonArgs?: string;
  sshExtraArgs?: string;
}

/** What every command that runs the user's tasks takes. */
export interface TaskFlags extends HostFlags {
  check?: boolean;
  diff?: boolean;
  forks?: number;
  become?: boolean;
  becomeUser?: string;
  becomeMethod?: string;
  modulePath?: string[];
  verbose?: number;
  listHosts?: boolean;
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
const counted = (_: string, earlier = 0) => earlier + 1;

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,5}$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(value);
}

// Letting the last one win would change other hosts than the user named.
function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once, with commas between the hosts.');
  return value;
}

/** Ansible's other spellings of a flag, and its flags that have nothing to do in Baton. Help leaves them out. */
export function withHidden(command: Command, meanings: Record<string, string | undefined>): Command {
  for (const [flag, meaning] of Object.entries(meanings)) {
    const option = new Option(flag).hideHelp();
    command.addOption(option);
    // A command is an event emitter, which its types leave out.
    const events = command as unknown as NodeJS.EventEmitter;
    if (meaning) events.on(`option:${option.name()}`, (value) => events.emit(`option:${meaning}`, value));
  }
  return command;
}

export function withVaultFlags(command: Command): Command {
  command
    .option('-J, --ask-vault-pass', 'ask for the vault password')
    .option('--vault-password-file <file>', 'a file or script that gives it; repeatable', repeated)
    .option('--vault-id <id@source>', 'the same with a label; the source may be "prompt"', repeated);
  return withHidden(command, {
    '--ask-vault-password': 'ask-vault-pass',
    '--vault-pass-file <file>': 'vault-password-file',
  });
}

/** `limit` says what `--limit` means to this command. */
export function withInventoryFlags(command: Command, limit: string): Command {
  command
    .option('-i, --inventory <source>', 'a file, folder or script, or "host1,host2"; repeatable', repeated)
    .option('-l, --limit <pattern>', limit, once);
  return withVaultFlags(withHidden(command, { '--inventory-file <source>': 'inventory', '--flush-cache': undefined }));
}

export function withHostFlags(command: Command, limit: string): Command {
  withInventoryFlags(command, limit)
    .option('-e, --extra-vars <vars>', 'name=value, YAML or JSON, or @FILE; repeatable', repeated)
    .option('-u, --user <name>', 'log in as this user')
    .option('--private-key <file>', 'log in with this key')
    .option('-k, --ask-pass', 'ask for the SSH password')
    .option('-K, --ask-become-pass', 'ask for the sudo password')
    .option('--connection-password-file <file>', 'a file or script that gives the SSH password')
    .option('--become-password-file <file>', 'a file or script that gives the sudo password')
    .option('-T, --timeout <seconds>', 'how long to wait for a connection', wholeNumber)
    .option('-c, --connection <type>', 'ssh or local')
    .option('--ssh-common-args <args>', 'options as ssh takes them')
    .option('--ssh-extra-args <args>', 'more of them');
  return withHidden(command, {
    '--key-file <file>': 'private-key',
    '--conn-pass-file <file>': 'connection-password-file',
    '--become-pass-file <file>': 'become-password-file',
    '--scp-extra-args <args>': undefined,
    '--sftp-extra-args <args>': undefined,
  });
}

export function withTaskFlags(command: Command): Command {
  return withHostFlags(command, 'change only these hosts; @FILE lists them')
    .option('-C, --check', 'list the steps and change nothing')
    .option('-D, --diff', 'show how files change')
    .option('-f, --forks <count>', `hosts to work on at once (default: ${defaultForks})`, wholeNumber)
    .option('-b, --become', 'run tasks with sudo')
    .option('--become-user <name>', 'the user to become (default: root)')
    .option('--become-method <method>', 'only sudo')
    .option('-M, --module-path <folders>', 'look for your own modules here first; repeatable', repeated)
    .option('-v, --verbose', 'show skipped tasks and results; repeatable', counted)
    .option('--list-hosts', 'list the hosts, and stop');
}
