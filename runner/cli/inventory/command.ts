import { type Command, Option } from 'commander';
import { type InventoryFlags, withHidden, withInventoryFlags } from '../flags.ts';

export interface InventoryCommandFlags extends InventoryFlags {
  list?: boolean;
  graph?: boolean;
  host?: string;
  yaml?: boolean;
  vars?: boolean;
  export?: boolean;
  playbookDir?: string;
}

const EPILOGUE = `
Examples:
  baton inventory -i inventory.yml --graph
  baton inventory -i inventory.yml --host tick
  baton inventory -i hosts.ini --list --yaml --export`;

export function addInventoryCommand(program: Command): void {
  const command = program.command('inventory').description('show an inventory as Baton reads it');
  withHidden(withInventoryFlags(command, 'show only these hosts'), { '-v, --verbose': undefined })
    .argument('[group]', 'with --graph, where to start', 'all')
    .addOption(new Option('--list', 'every group and host, as JSON').conflicts(['graph', 'host']))
    .addOption(new Option('--graph', 'the groups and hosts as a tree').conflicts(['host', 'yaml']))
    .option('--host <name>', "one host's variables, as JSON")
    .option('-y, --yaml', 'YAML in place of JSON')
    .option('--vars', 'with --graph, the variables too')
    .option('--export', 'each variable where it is set, not on every host that gets it')
    .option('--playbook-dir <folder>', 'read the group_vars and host_vars there too')
    .addHelpText('after', EPILOGUE)
    .action(async (group: string, flags: InventoryCommandFlags) => {
      const { showInventory } = await import('./action.ts');
      await showInventory(group, flags);
    });
}
