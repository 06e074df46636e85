// Runs a command inside a lab of its own: `tsx test/lab/enter.ts COMMAND ARGS...`. See docs/lab.md.
import { inLab } from './support/in-lab.ts';

try {
  const command = process.argv.slice(2);
  if (command.length === 0) throw new Error('usage: tsx test/lab/enter.ts COMMAND [ARGS...]');
  process.exitCode = await inLab(command);
} catch (error) {
  console.error(`lab: ${error.message}`);
  process.exitCode = 1;
}
