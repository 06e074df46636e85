import { inventoryOf, readInventory } from '../../inventory/load.ts';
import { printable } from '../../report/text.ts';
import { configured } from '../../source/config/settings.ts';
import { InputError } from '../../source/errors.ts';
import { didYouMean } from '../../source/suggest.ts';
import type { RawDict } from '../../source/value.ts';
import { begin, inventorySources, NAME_AN_INVENTORY, printData } from '../begin.ts';
import { resolveLimit } from '../limit.ts';
import { terminalAsker } from '../prompts.ts';
import { fillKeyring, keySources } from '../vault/keys.ts';
import type { InventoryCommandFlags } from './command.ts';
import { asJson, asYaml, flatten } from './values.ts';
import { graphLines, type Shown, scriptForm, treeForm } from './views.ts';

/** Baton sets these itself, and the priority is no variable of a host's. */
const NOT_OF_HOSTS = ['inventory_file', 'inventory_dir', 'ansible_group_priority'];

export async function showInventory(top: string, flags: InventoryCommandFlags): Promise<void> {
  if (!flags.list && !flags.graph && flags.host === undefined) {
    throw new InputError('Say what to show.', { remedy: 'Add --graph, --list or --host NAME.' });
  }
  if (!flags.graph && top !== 'all')
    throw new InputError('Only --graph takes a group.', { remedy: `Use --limit ${top}.` });
  begin();
  const sources = inventorySources(flags);
  if (sources.length === 0) throw new InputError('No inventory was given.', NAME_AN_INVENTORY);
  await fillKeyring(keySources(flags), terminalAsker());

  const read = readInventory(sources, flags.playbookDir ?? configured('PLAYBOOK_DIR'));
  const { graph, precedence } = read;
  const inventory = inventoryOf(() => read);
  const limited =
    flags.limit === undefined ? inventory.hosts : inventory.match(resolveLimit(flags.limit, inventory)).hosts;
  const shown: Shown = {
    graph,
    hosts: new Set(limited),
    hostVars(host) {
      const vars = flatten(flags.export ? precedence.ownOfHost(host) : precedence.layers(host).reverse());
      for (const name of NOT_OF_HOSTS) vars.delete(name);
      return vars;
    },
    groupVars: (group) => (flags.export || flags.graph ? flatten(precedence.ownOfGroup(group)) : new Map()),
  };
  const print = (data: RawDict) => printData(flags.yaml ? asYaml(data) : asJson(data));

  if (flags.graph) {
    const group = graph.groups.get(top);
    if (!group) throw new InputError(`There is no group "${top}".`, { remedy: didYouMean(top, graph.groups.keys()) });
    await printData(`${graphLines(group, shown, !!flags.vars).map(printable).join('\n')}\n`);
  } else if (flags.host === undefined) await print((flags.yaml ? treeForm : scriptForm)(shown));
  else {
    const [host, other] = inventory.match(flags.host).hosts;
    if (host === undefined || other !== undefined) {
      throw new InputError(`"${flags.host}" is not one host.`, { remedy: didYouMean(flags.host, inventory.hosts) });
    }
    await print(shown.hostVars(host));
  }
}
