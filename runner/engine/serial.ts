import { oneOrMany } from '../playbook/fields.ts';
import { InputError, type Position } from '../source/errors.ts';
import { toJson, type Value } from '../source/value.ts';

function batchSize(entry: string, total: number, position: Position): number {
  if (/^\d+$/.test(entry)) return Number(entry) || total;
  if (/^\d+(?:\.\d+)?%$/.test(entry)) return Math.floor((total * Number.parseFloat(entry)) / 100) || 1;
  throw new InputError(`"serial" cannot be "${entry}".`, {
    position,
    remedy: 'Write a number of hosts, a percentage such as 25%, or a list of those.',
  });
}

/** The last size repeats, and a size of 0 means all that are left. */
export function inBatches(hosts: readonly string[], serial: Value | undefined, position: Position): string[][] {
  const sizes = oneOrMany(serial).map((entry) => batchSize(String(toJson(entry)), hosts.length, position));
  const batches: string[][] = [];
  for (let start = 0; start < hosts.length; ) {
    const size = sizes[batches.length] ?? sizes.at(-1) ?? hosts.length;
    batches.push(hosts.slice(start, start + size));
    start += size;
  }
  return batches;
}

const ORDERS = new Map<string, (hosts: string[]) => string[]>([
  ['inventory', (hosts) => hosts],
  ['reverse_inventory', (hosts) => hosts.toReversed()],
  ['sorted', (hosts) => hosts.toSorted()],
  ['reverse_sorted', (hosts) => hosts.toSorted().reverse()],
  [
    'shuffle',
    (hosts) =>
      hosts
        .map((host) => ({ host, lot: Math.random() }))
        .sort((a, b) => a.lot - b.lot)
        .map(({ host }) => host),
  ],
]);

export function inOrder(hosts: string[], order: string | undefined, position: Position): string[] {
  const arrange = ORDERS.get(order ?? 'inventory');
  if (arrange) return arrange(hosts);
  throw new InputError(`"order" cannot be "${order}".`, { position, remedy: `Use ${[...ORDERS.keys()].join(', ')}.` });
}
