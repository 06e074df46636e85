import type { Command } from 'commander';
import { type HostFlags, withHostFlags } from './flags.ts';

export interface StatusFlags extends HostFlags {
  json?: boolean;
}

const EPILOGUE = `
Examples:
  baton status -i inventory.yml
  baton status -i inventory.yml --json

Exit codes:
  0 healthy, 1 bad input, 2 unhealthy or no cluster`;

export function addStatusCommand(program: Command): void {
  const command = program.command('status').description("show a cluster's health, and how to mend it");
  withHostFlags(command, 'of several clusters, the one with these hosts')
    .option('--json', 'print only JSON, as schemas/status.json describes it')
    .addHelpText('after', EPILOGUE)
    .action(async (flags: StatusFlags) => {
      const { status } = await import('./status-action.ts');
      process.exitCode = await status(flags);
    });
}
