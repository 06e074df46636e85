import { InputError } from '../../source/errors.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';
import { runStep } from '../steps.ts';
import { distributionFacts } from './distribution.ts';
import { type Findings, gatherScript, parseFindings, type Subset } from './gather.ts';
import { hardwareFacts } from './hardware.ts';
import { networkFacts } from './network.ts';
import { systemFacts, virtualFacts } from './system.ts';

interface Args {
  gather_subset: string[];
  filter: string[];
  gather_timeout: number;
}

interface State {
  findings: Findings;
  isKept(name: string): boolean;
}

const FACTS: Record<Subset, (findings: Findings) => JsonObject> = {
  // First, so that an interface cannot take the name of another fact.
  network: networkFacts,
  hardware: hardwareFacts,
  virtual: virtualFacts,
  min: (findings) => ({ ...systemFacts(findings), ...distributionFacts(findings) }),
};

/** Ansible's names of subsets, by the group of ours that holds them. */
const NAMES: Record<Subset, RegExp> = {
  network: /^(?:network|interfaces|default_ipv[46]|all_ipv[46]_addresses)$/,
  hardware: /^(?:hardware|mounts|processor\w*)$/,
  virtual: /^virtual\w*$/,
  min: /^(?:min|distribution\w*|os_family|lsb|platform|architecture|machine\w*|kernel\w*|system|user\w*|env|date_time|(?:pkg|service)_mgr|fips|selinux|python_version)$/,
};

function subsetsOf(words: readonly string[]): Subset[] {
  const all = Object.keys(FACTS) as Subset[];
  const unknown = words.find(
    (word) => word !== 'all' && word[0] !== '!' && !all.some((name) => NAMES[name].test(word)),
  );
  if (unknown !== undefined) {
    throw new InputError(`Baton does not gather the subset "${unknown}".`, {
      remedy: `Choose from all, ${all.join(', ')}.`,
    });
  }
  const takesAll = !words.includes('!all') && (words.includes('all') || words.every((word) => word[0] === '!'));
  return all.filter(
    (name) =>
      words.some((word) => NAMES[name].test(word)) || ((takesAll || name === 'min') && !words.includes(`!${name}`)),
  );
}

async function filterOf(patterns: string[]): Promise<State['isKept']> {
  const given = patterns.filter(Boolean);
  if (given.length === 0) return () => true;
  const matches = (await import('picomatch')).default(given);
  return (name) => matches(name) || matches(`ansible_${name}`);
}

export const setup: ShellModule<Args, State> = {
  async probe({ gather_subset, gather_timeout, filter }, { shell }) {
    const script = gatherScript(subsetsOf(gather_subset), gather_timeout);
    const printed = await runStep(shell, { summary: 'gather facts', script });
    return { findings: parseFindings(printed.toString()), isKept: await filterOf(filter) };
  },

  decide({ gather_subset }, { findings, isKept }) {
    const gathered = subsetsOf(gather_subset).flatMap((subset) => Object.entries(FACTS[subset](findings)));
    const kept = gathered.filter(([name]) => isKept(name));
    const prefixed = Object.fromEntries(kept.map(([name, value]) => [`ansible_${name}`, value]));
    return { steps: [], facts: Object.fromEntries(kept), result: { ansible_facts: prefixed } };
  },
};
