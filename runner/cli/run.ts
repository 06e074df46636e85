import { type Command, InvalidArgumentError } from 'commander';
import { type TaskFlags, withTaskFlags } from './flags.ts';

export interface RunFlags extends TaskFlags {
  tags?: string[];
  skipTags?: string[];
  startAtTask?: string;
  forceHandlers?: boolean;
  listTasks?: boolean;
  listTags?: boolean;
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

function commaList(value: string, earlier: string[] = []): string[] {
  const names = value.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError('Name at least one tag.');
  return [...earlier, ...names];
}

export function addRunCommand(program: Command): void {
  const command = program.command('run').description('run playbooks on the hosts of an inventory');
  withTaskFlags(command)
    .argument('<playbook...>', 'a file, or playbooks/NAME.yml of those that come with Baton')
    .option('-t, --tags <tags>', 'run only tasks with these tags', commaList)
    .option('--skip-tags <tags>', 'leave out tasks with these tags', commaList)
    .option('--start-at-task <name>', 'leave out the tasks before the first of this name')
    .option('--force-handlers', 'run the handlers of a host that has failed')
    .option('--list-tasks', 'list the tasks of each play, and stop')
    .option('--list-tags', 'list the tags of each play, and stop')
    .option('--syntax-check', 'check the playbooks and the inventory, and stop')
    .addHelpText('after', EPILOGUE)
    .action(async (playbooks: string[], flags: RunFlags) => {
      const { run } = await import('./run-action.ts');
      process.exitCode = await run(playbooks, flags);
    });
}
