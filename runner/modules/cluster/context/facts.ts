import { orNothing } from '../../../cluster/errors.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import { asLayer, layered } from '../../../playbook/layers.ts';
import { normalise } from '../../../source/schema.ts';
import { fromJson, type JsonObject, LazyDict, type RawDict } from '../../../source/value.ts';
import { hostVariables, UndefinedError } from '../../../template/index.ts';
import type { Scope } from '../../../template/scope.ts';
import type { TaskContext } from '../../module.ts';
import { perform } from '../../perform.ts';
import type { ClusterGroup } from './group.ts';
import { readSettings } from './settings.ts';

async function gather(task: TaskContext, host: string): Promise<JsonObject | undefined> {
  const { setup } = await import('../../facts/setup.ts');
  const args = normalise('modules/setup', new Map(), 'setup');
  return (await orNothing(perform(setup, args, { ...task, host, shell: task.play.rootShell(host) })))?.facts;
}

/**
 * Variables such as `node-ip: "{{ ansible_default_ipv4.address }}"` need facts, which the shipped playbooks do not
 * gather and which no play gathers outside its limit. They are read here, and only if a variable asks for them.
 */
export async function settingsWithFacts(
  task: TaskContext,
  group: ClusterGroup,
  binaries = true,
): Promise<ClusterSettings> {
  try {
    return await readSettings(task, group, binaries, (host) => ({ scope: task.play.varsOf(host), lenient: false }));
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
  }
  const facts = new Map(await Promise.all(group.hosts.map(async (host) => [host, await gather(task, host)] as const)));
  const hostvars = new LazyDict(
    () => task.play.group('all') ?? [],
    (host) => (task.play.group('all')?.includes(String(host)) ? hostVariables(scopeOf(String(host))) : undefined),
  );
  function scopeOf(host: string): Scope {
    const gathered = facts.get(host) ?? {};
    const prefixed = Object.entries(gathered).map(
      ([name, value]) => [`ansible_${name}`, fromJson(value ?? null)] as const,
    );
    const own: RawDict = new Map([...prefixed, ['ansible_facts', fromJson(gathered)], ['hostvars', hostvars]]);
    const scope = task.play.varsOf(host);
    return layered([own, asLayer(scope)]);
  }
  return readSettings(task, group, binaries, (host) => ({
    scope: scopeOf(host),
    lenient: facts.get(host) === undefined,
  }));
}
