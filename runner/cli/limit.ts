import type { Inventory } from '../inventory/inventory.ts';
import { InputError } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import { readTextFile } from '../source/text-file.ts';

/** The pattern with each `@FILE` read in. A slip is refused: an empty or misspelt limit would change the wrong hosts. */
export function resolveLimit(limit: string, inventory: Inventory, what = '--limit'): string {
  const pattern = limit
    .split(',')
    .flatMap((part) => (part.startsWith('@') ? readTextFile(part.slice(1)).split('\n') : part))
    .map((part) => part.trim())
    .filter((part) => part !== '' && !part.startsWith('#'))
    .join(',');
  if (pattern === '') {
    throw new InputError(`${what} is empty.`, { remedy: 'Name the hosts to change, or write "all".' });
  }

  const { hosts, unmatched } = inventory.match(pattern);
  const [term] = unmatched;
  const remedy =
    inventory.hosts.length > 0 ? 'See the hosts with --list-hosts.' : 'Give an inventory of hosts with -i.';
  if (term !== undefined) {
    throw new InputError(`${what} names "${term}", which matches no host or group in the inventory.`, {
      remedy: didYouMean(term, [...inventory.hosts, ...inventory.groupNames()]) ?? remedy,
    });
  }
  if (hosts.length === 0) throw new InputError(`${what} ${limit} leaves no host.`, { remedy });
  return pattern;
}
