import { type Command, InvalidArgumentError } from 'commander';
import { defaultForks } from '../engine/options.ts';

export interface RunFlags {
  inventory?: string[];
  limit?: string;
  extraVars?: string[];
  check?: boolean;
  diff?: boolean;
  tags?: string[];
  skipTags?: string[];
  forks?: number;
  user?: string;
  privateKey?: string;
  askPass?: boolean;
  become?: boolean;
  becomeUser?: string;
  askBecomePass?: boolean;
  timeout?: number;
  connection?: string;
  sshCommonArgs?: string;
  verbose?: number;
  listHosts?: boolean;
  listTasks?: boolean;
  syntaxCheck?: boolean;
}

const EPILOGUE = `
Examples:
  baton run playbooks/site.yml -i inventory.yml
  baton run playbooks/site.yml -i inventory.yml --check --diff
  baton run playbooks/extend.yml -i inventory.yml --limit w4
  baton run playbooks/shrink.yml -i inventory.yml -l tick -e k3s_handoff=auto

Exit codes:
  0 done, 1 bad input, 2 a task failed, 3 refused with nothing changed,
  4 a host was unreachable, 130 interrupted`;

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
const counted = (_: string, earlier = 0) => earlier + 1;

function commaList(value: string, earlier: string[] = []): string[] {
  const names = value.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError('Name at least one tag.');
  return [...earlier, ...names];
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,5}$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(value);
}

// Letting the last one win would change other hosts than the user named.
function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once, with commas between the hosts.');
  return value;
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run playbooks on the hosts of an inventory')
    .argument('<playbook...>', 'a file, or playbooks/NAME.yml of those that come with Baton')
    .option('-i, --inventory <source>', 'a YAML or INI file, or "host1,host2"; repeatable', repeated)
    .option('-l, --limit <pattern>', 'change only these hosts; @FILE lists them', once)
    .option('-e, --extra-vars <vars>', 'name=value, YAML or JSON, or @FILE; repeatable', repeated)
    .option('-C, --check', 'list the steps and change nothing')
    .option('-D, --diff', 'show how files change')
    .option('-t, --tags <tags>', 'run only tasks with these tags', commaList)
    .option('--skip-tags <tags>', 'leave out tasks with these tags', commaList)
    .option('-f, --forks <count>', `hosts to work on at once (default: ${defaultForks})`, wholeNumber)
    .option('-u, --user <name>', 'log in as this user')
    .option('--private-key <file>', 'log in with this key')
    .option('-k, --ask-pass', 'ask for the SSH password')
    .option('-b, --become', 'run tasks with sudo')
    .option('--become-user <name>', 'the user to become (default: root)')
    .option('-K, --ask-become-pass', 'ask for the sudo password')
    .option('-T, --timeout <seconds>', 'how long to wait for a connection', wholeNumber)
    .option('-c, --connection <type>', 'ssh or local')
    .option('--ssh-common-args <args>', 'options as ssh takes them')
    .option('-v, --verbose', 'show skipped tasks and results; repeatable', counted)
    .option('--list-hosts', 'list the hosts of each play, and stop')
    .option('--list-tasks', 'list the tasks of each play, and stop')
    .option('--syntax-check', 'check the playbooks and the inventory, and stop')
    .addHelpText('after', EPILOGUE)
    .action(async (playbooks: string[], flags: RunFlags) => {
      const { run } = await import('./run-action.ts');
      process.exitCode = await run(playbooks, flags);
    });
}
