import type { Inventory } from '../inventory/inventory.ts';
import { catalogue } from '../modules/catalogue.ts';
import { loadOwnModule } from '../modules/library/load.ts';
import { holdsTemplate, oneOrMany, written } from '../playbook/fields.ts';
import { loadPlaybook, type PlaybookSource } from '../playbook/load.ts';
import { checkBecomeMethod, checkConnection } from '../playbook/logins.ts';
import type { Surroundings } from '../playbook/site.ts';
import type { Play, Playbook } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { positionOf } from '../source/positions.ts';
import { UnsupportedError } from '../template/index.ts';
import type { RunEvent } from './events.ts';
import { Findings } from './findings.ts';
import type { RunOptions } from './options.ts';
import { Secrets } from './secrets.ts';
import { withinLimit } from './targets.ts';

type LoadOptions = Partial<RunOptions> & Pick<RunOptions, 'extraVars'>;

const LOGIN_CHECKS = [
  ['ansible_connection', checkConnection],
  ['ansible_become_method', checkBecomeMethod],
] as const;

/** Gathering facts needs the connection. Other tasks may all be delegated, or never use become. */
function checkLogins(play: Play, hosts: string[], inventory: Inventory, options: LoadOptions, findings: Findings) {
  const stacks = hosts.map((host) => [options.extraVars, play.vars, ...inventory.layers(host)]);
  for (const [name, check] of LOGIN_CHECKS) {
    for (const layer of new Set(stacks.map((layers) => layers.find((each) => each.has(name))))) {
      const value = layer?.get(name);
      try {
        if (layer && typeof value === 'string') check(value, positionOf(layer, name) ?? play.position);
      } catch (error) {
        if (!(error instanceof UnsupportedError)) throw error;
        findings.add(error, play.gather && check === checkConnection ? undefined : 'A task that needs it fails.');
      }
    }
  }
}

/** Reads and checks all that can be known before a host is touched. Throws one InputError for all that is amiss. */
export async function loadPlaybooks(
  sources: readonly PlaybookSource[],
  options: LoadOptions,
  emit: (event: RunEvent) => void,
  inventory?: Inventory,
): Promise<Playbook[]> {
  const secrets = new Secrets();
  const findings = new Findings((event) => emit(secrets.clean(event, false)));
  const hostsOf = (pattern: string) =>
    inventory && withinLimit(inventory.match(pattern).hosts, inventory, options.limit);
  const noticed = new Set<string>();
  const surroundings: Surroundings = {
    ...options,
    catalogue,
    loadOwnModule,
    mayHaveHosts: (pattern) => hostsOf(pattern)?.length !== 0,
    report: (error, outlook) => findings.add(error, outlook),
    notice(text, position) {
      if (!noticed.has(text)) emit({ type: 'notice', text, position });
      noticed.add(text);
    },
  };
  const playbooks: Playbook[] = [];
  try {
    for (const source of sources) playbooks.push(await loadPlaybook(source, surroundings));
    for (const play of playbooks.flatMap(({ plays }) => plays)) {
      if (!inventory || holdsTemplate(play.hosts)) continue;
      checkLogins(play, hostsOf(oneOrMany(play.hosts).map(written).join(',')) ?? [], inventory, options, findings);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    findings.add(error);
  }
  findings.deliver();
  return playbooks;
}
