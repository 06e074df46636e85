import type { Command } from 'commander';
import { type TaskFlags, wholeNumber, withTaskFlags } from './flags.ts';

export interface ExecFlags extends TaskFlags {
  moduleName?: string;
  args?: string;
  oneLine?: boolean;
  background?: number;
  poll?: number;
  taskTimeout?: number;
  playbookDir?: string;
}

const EPILOGUE = `
Examples:
  baton exec all -i inventory.yml -m ping
  baton exec server -i inventory.yml -a uptime
  baton exec w4 -i inventory.yml -b -m service -a 'name=chrony state=restarted'`;

export function addExecCommand(program: Command): void {
  const command = program.command('exec').description('run one module on the hosts that match a pattern');
  withTaskFlags(command)
    .argument('<pattern>', 'hosts and groups, as in a play')
    .option('-m, --module-name <name>', 'the module (default: command)')
    .option('-a, --args <args>', 'its options, as name=value or JSON, or the command line')
    .option('-o, --one-line', 'print one line for each host')
    .option('-B, --background <seconds>', 'run it as an async task, for at most this long', wholeNumber)
    .option('-P, --poll <seconds>', 'with -B, 0 does not wait for it', (text) => (text === '0' ? 0 : wholeNumber(text)))
    .option('--task-timeout <seconds>', 'fail if it takes longer', wholeNumber)
    .option('--playbook-dir <folder>', 'look for files, roles, group_vars and host_vars there')
    .addHelpText('after', EPILOGUE)
    .action(async (pattern: string, flags: ExecFlags) => {
      const { exec } = await import('./exec-action.ts');
      process.exitCode = await exec(pattern, flags);
    });
}
