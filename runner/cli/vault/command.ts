import { type Command, Option } from 'commander';
import { repeated, type VaultFlags, withVaultFlags } from '../flags.ts';
import type { actions } from './actions.ts';

export interface VaultCommandFlags extends VaultFlags {
  output?: string;
  encryptVaultId?: string;
  newVaultId?: string;
  newVaultPasswordFile?: string;
  name?: string[];
  stdinName?: string;
  prompt?: boolean;
}

const EPILOGUE = `
Examples:
  baton vault create group_vars/all/secrets.yml
  baton vault encrypt_string --prompt --name k3s_token
  baton vault view secrets.yml --vault-password-file ~/.vault-password`;

const output = () => new Option('--output <file>', 'write here instead; - is standard output');
const encryptId = () => new Option('--encrypt-vault-id <id>', 'of several passwords, the one that encrypts');

export function addVaultCommand(program: Command): void {
  const vault = program.command('vault').description('encrypt and decrypt in the format of Ansible Vault');
  vault.addHelpText('after', EPILOGUE);
  const add = (name: keyof typeof actions, operands: string, description: string) =>
    withVaultFlags(vault.command(name).description(description).argument(operands)).action(
      async (words: string | string[], flags: VaultCommandFlags) => {
        const [{ actions }, { begin }] = await Promise.all([import('./actions.ts'), import('../begin.ts')]);
        begin();
        await actions[name]([words].flat(), flags);
      },
    );

  add('view', '[file...]', 'print the content of vaults');
  add('create', '<file>', 'write a new vault in your editor').addOption(encryptId());
  add('edit', '<file...>', 'change a vault in your editor');
  add('encrypt', '[file...]', 'encrypt files in place').addOption(output()).addOption(encryptId());
  add('decrypt', '[file...]', 'decrypt files in place').addOption(output());
  add('encrypt_string', '[text...]', 'print a !vault value for a YAML file')
    .option('-n, --name <name>', 'the variable for each text; repeatable', repeated)
    .option('--stdin-name <name>', 'the variable for the text on standard input')
    .option('-p, --prompt', 'ask for the text, which keeps it out of the history')
    .addOption(output())
    .addOption(encryptId());
  add('rekey', '<file...>', 'change the password of vaults')
    .option('--new-vault-password-file <file>', 'a file or script that gives the new one')
    .addOption(new Option('--new-vault-id <id@source>', 'the same with a label').conflicts('newVaultPasswordFile'))
    .addOption(encryptId());
}
