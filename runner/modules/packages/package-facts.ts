import { lines, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';
import { APK, DPKG, PACMAN, type Package, RPM } from './installed.ts';
import { type Printed, query } from './manager.ts';

interface Args {
  manager: string[];
  strategy: 'first' | 'all';
}

const DATABASES = { apt: DPKG, rpm: RPM, pacman: PACMAN, apk: APK };
type Source = keyof typeof DATABASES;

function sourcesOf({ manager }: Args): Source[] {
  const all = Object.keys(DATABASES) as Source[];
  // The other names are those of managers that use rpm's database.
  return [
    ...new Set(manager.flatMap((name) => (name === 'auto' ? all : (all.find((each) => each === name) ?? 'rpm')))),
  ];
}

/** apt calls a package of a foreign architecture by both names. */
function asAptSees(packages: Package[]): Package[] {
  const native = packages.find(({ name }) => name === 'dpkg')?.arch;
  return packages
    .filter(({ partly }) => partly !== 'config-files')
    .map(({ partly: _, ...each }) =>
      each.arch === native || each.arch === 'all' ? each : { ...each, name: `${each.name}:${each.arch}` },
    );
}

export const packageFacts: ShellModule<Args, Printed> = {
  async probe(args, task) {
    const listings = sourcesOf(args).map((source) => {
      const program = source === 'apt' ? 'dpkg-query' : source;
      return sh`if command -v ${program} >/dev/null; then printf '\0%s\0' ${source}; ${DATABASES[source].list}; fi`;
    });
    return (await query(lines(listings), task)).printed;
  },

  decide(args, printed) {
    const packages = new Map<string, JsonObject[]>();
    for (const source of sourcesOf(args)) {
      const found = DATABASES[source].parse(printed[source] ?? '');
      for (const each of source === 'apt' ? asAptSees(found) : found) {
        // Python's text for rpm's number.
        const epoch = source === 'rpm' && { epoch: String(each.epoch ?? 'None') };
        packages.set(each.name, [...(packages.get(each.name) ?? []), { ...each, ...epoch, source }]);
      }
      if (packages.size > 0 && args.strategy === 'first') break;
    }
    if (packages.size === 0)
      return { steps: [], failure: `The host has no packages of ${sourcesOf(args).join(', ')}.` };
    const facts = { packages: Object.fromEntries(packages) };
    return { steps: [], facts, result: { ansible_facts: facts } };
  },
};
