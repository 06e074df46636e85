import { wildcardRegExp } from '../files/tree/criteria.ts';
import type { ShellModule } from '../module.ts';
import { runStep } from '../steps.ts';
import { type Findings, type GatherOptions, gatherScript, parseFindings } from './gather.ts';
import { collectorsFor } from './subsets.ts';

interface Args extends GatherOptions {
  gather_subset: string[];
  filter: string[];
}

/** The name under which a fact is a variable. */
function prefixed(name: string): string {
  return /^(?:ansible_local|gather_subset|module_setup)$/.test(name) ? name : `ansible_${name}`;
}

function filterOf(patterns: string[]): (name: string) => boolean {
  const given = patterns.filter(Boolean).map((pattern) => wildcardRegExp(pattern));
  return (name) =>
    given.length === 0 || given.some((each) => each.test(prefixed(name)) || each.test(name.replace(/^ansible_/, '')));
}

export const setup: ShellModule<Args, Findings> = {
  async probe(args, { shell }) {
    const script = gatherScript(collectorsFor(args.gather_subset), args);
    const printed = await runStep(shell, { summary: 'gather facts', script });
    return parseFindings(printed.toString());
  },

  decide({ gather_subset, filter }, findings) {
    const isKept = filterOf(filter);
    const gathered = collectorsFor(gather_subset).flatMap(({ facts }) => Object.entries(facts(findings)));
    const kept = [...gathered, ...Object.entries({ gather_subset, module_setup: true })].filter(
      ([name, value]) => value !== undefined && isKept(name),
    );
    const ansible_facts = Object.fromEntries(kept.map(([name, value]) => [prefixed(name), value]));
    return { steps: [], facts: Object.fromEntries(kept), result: { ansible_facts } };
  },
};
