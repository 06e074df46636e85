import type { Outcome } from '../modules/module.ts';
import type { Layer } from '../playbook/layers.ts';
import { type Dict, fromJson, type Scalar } from '../source/value.ts';
import type { Run } from './state.ts';

const PREFIX = 'ansible_';

/** A host does not get to say how Baton logs in, not even by naming a network interface "host". */
const OF_LOGIN =
  /^ansible_(?:ssh_(?!host_key_\w+_public)|become|sudo_|(?:connection|host|host_key_checking|password|port|private_key_file|timeout|user|async_dir)$)/;

/** Each fact is both `ansible_facts.x` and `ansible_x`. */
export function factLayer(run: Run, host: string): Layer {
  const { facts, plainFacts } = run.host(host);
  const injected = run.options.injectFactsAsVars ?? true;
  const get = (name: string) => {
    if (name === 'ansible_facts') return facts;
    if (!injected && name !== 'ansible_local') return undefined;
    if (!name.startsWith(PREFIX)) return plainFacts.get(name);
    const value = facts.has(name) ? facts.get(name) : facts.get(name.slice(PREFIX.length));
    return value === undefined || OF_LOGIN.test(name) ? undefined : value;
  };
  const variableOf = (key: string) => (key.startsWith(PREFIX) || plainFacts.has(key) ? key : PREFIX + key);
  const keys = () => ['ansible_facts', ...Array.from(facts.keys(), (key) => variableOf(String(key)))];
  return { get, keys: () => keys().filter((name) => get(name) !== undefined) };
}

/** A fact that the result gives without the prefix, as `getent` does, is a variable under that name too. */
export function keepFacts({ facts = {}, result }: Outcome, hosts: readonly string[], run: Run): void {
  const registered = result?.ansible_facts ?? {};
  for (const [name, json] of Object.entries(facts)) {
    const value = fromJson(json ?? null);
    const isPlain = Object.hasOwn(registered as object, name);
    for (const host of hosts) {
      run.host(host).facts.set(name, value);
      if (isPlain) run.host(host).plainFacts.set(name, value);
    }
  }
}

export function clearFacts(run: Run, host: string): void {
  Object.assign(run.host(host), { facts: new Map(), plainFacts: new Map(), gathered: false });
}

/** Returns what puts these facts and variables of the hosts back as they are now. */
export function undoing({ facts = {}, variables }: Outcome, hosts: readonly string[], run: Run): () => void {
  const saved = (dict: Dict, names: Iterable<Scalar>) =>
    Array.from(names, (name) => ({ dict, name, value: dict.get(name) }));
  const entries = hosts.flatMap((host) => {
    const state = run.host(host);
    const names = Object.keys(facts);
    return [
      ...saved(state.facts, names),
      ...saved(state.plainFacts, names),
      ...saved(state.variables, variables?.keys() ?? []),
    ];
  });
  return () => {
    for (const { dict, name, value } of entries) {
      if (value === undefined) dict.delete(name);
      else dict.set(name, value);
    }
  };
}
