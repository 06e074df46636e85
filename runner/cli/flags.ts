import { type Command, InvalidArgumentError } from 'commander';

/** What every command that reaches hosts takes. */
export interface HostFlags {
  inventory?: string[];
  limit?: string;
  extraVars?: string[];
  user?: string;
  privateKey?: string;
  askPass?: boolean;
  askBecomePass?: boolean;
  timeout?: number;
  connection?: string;
  sshCommonArgs?: string;
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,5}$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(value);
}

// Letting the last one win would change other hosts than the user named.
function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once, with commas between the hosts.');
  return value;
}

/** `limit` says what `--limit` means to this command. */
export function withHostFlags(command: Command, limit: string): Command {
  return command
    .option('-i, --inventory <source>', 'a YAML or INI file, or "host1,host2"; repeatable', repeated)
    .option('-l, --limit <pattern>', limit, once)
    .option('-e, --extra-vars <vars>', 'name=value, YAML or JSON, or @FILE; repeatable', repeated)
    .option('-u, --user <name>', 'log in as this user')
    .option('--private-key <file>', 'log in with this key')
    .option('-k, --ask-pass', 'ask for the SSH password')
    .option('-K, --ask-become-pass', 'ask for the sudo password')
    .option('-T, --timeout <seconds>', 'how long to wait for a connection', wholeNumber)
    .option('-c, --connection <type>', 'ssh or local')
    .option('--ssh-common-args <args>', 'options as ssh takes them');
}
