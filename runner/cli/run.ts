import { type Command, InvalidArgumentError } from 'commander';
import { defaultForks } from '../engine/options.ts';
import { type HostFlags, wholeNumber, withHostFlags } from './flags.ts';

export interface RunFlags extends HostFlags {
  check?: boolean;
  diff?: boolean;
  tags?: string[];
  skipTags?: string[];
  forks?: number;
  become?: boolean;
  becomeUser?: string;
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

const counted = (_: string, earlier = 0) => earlier + 1;

function commaList(value: string, earlier: string[] = []): string[] {
  const names = value.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError('Name at least one tag.');
  return [...earlier, ...names];
}

export function addRunCommand(program: Command): void {
  const command = program.command('run').description('run playbooks on the hosts of an inventory');
  withHostFlags(command, 'change only these hosts; @FILE lists them')
    .argument('<playbook...>', 'a file, or playbooks/NAME.yml of those that come with Baton')
    .option('-C, --check', 'list the steps and change nothing')
    .option('-D, --diff', 'show how files change')
    .option('-t, --tags <tags>', 'run only tasks with these tags', commaList)
    .option('--skip-tags <tags>', 'leave out tasks with these tags', commaList)
    .option('-f, --forks <count>', `hosts to work on at once (default: ${defaultForks})`, wholeNumber)
    .option('-b, --become', 'run tasks with sudo')
    .option('--become-user <name>', 'the user to become (default: root)')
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
