#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ExitCode } from '../engine/options.ts';
import { addExecCommand } from './exec.ts';
import { describeFailure, maskedLines } from './failure.ts';
import { addInventoryCommand } from './inventory/command.ts';
import { addRunCommand } from './run.ts';
import { addStatusCommand } from './status.ts';
import { addVaultCommand } from './vault/command.ts';

// A reader that leaves, as `| head` does, must not stop a run between two steps.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const program = new Command('baton')
  .description(manifest.description)
  .version(manifest.version)
  .addHelpText('after', '\nExample:\n  baton run playbooks/site.yml -i inventory.yml\n\nSee also: baton COMMAND --help')
  .exitOverride();
addRunCommand(program);
addStatusCommand(program);
addExecCommand(program);
addInventoryCommand(program);
addVaultCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? ExitCode.done : ExitCode.badInput;
  else {
    const { message, code } = describeFailure(error);
    process.stderr.write(`${maskedLines(message).join('\n')}\n`);
    process.exitCode = code;
  }
}

// A connection that will not close must not keep the command alive, but a slow reader still gets every line.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
