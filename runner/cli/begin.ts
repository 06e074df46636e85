import { existsSync } from 'node:fs';
import { Screen } from '../report/screen.ts';
import { configured, effective, loadSettings } from '../source/config/settings.ts';
import { InputError } from '../source/errors.ts';
import { reasonOf } from '../source/text-file.ts';
import { sourceWarnings } from '../source/warnings.ts';
import { maskedLines } from './failure.ts';
import type { InventoryFlags } from './flags.ts';

/** What every command does first. Gives the path of the ansible.cfg that it read. */
export function begin(screen = new Screen(process.stdout, process.stderr)): string | undefined {
  sourceWarnings.on('warning', (text, position) => {
    screen.print(maskedLines({ type: 'warning', text, position }), screen.stderr);
  });
  return loadSettings();
}

/** Those of `-i`, or of the settings, or Ansible's usual file if it is there. */
export function inventorySources(flags: InventoryFlags): string[] {
  return flags.inventory ?? configured('DEFAULT_HOST_LIST') ?? effective('DEFAULT_HOST_LIST')?.filter(existsSync) ?? [];
}

export const NAME_AN_INVENTORY = { remedy: 'Name one with -i inventory.yml.' };

/** For output that is the command's whole point: a full disk must not pass for success. */
export async function printData(data: Buffer | string): Promise<void> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(data, done));
  if (error && error.code !== 'EPIPE') throw new InputError(`Cannot write the output: ${reasonOf(error)}.`);
}
