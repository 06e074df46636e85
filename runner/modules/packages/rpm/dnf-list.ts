import { type Script, sh } from '../../../connection/script.ts';
import type { JsonObject } from '../../../source/value.ts';
import { rows } from '../installed.ts';
import { notAName } from '../names.ts';
import { type DnfOptions, dnfCommand } from './dnf-command.ts';

const FORMAT = '%{name}\t%{epoch}\t%{version}\t%{release}\t%{arch}\t%{repoid}\n';

/** For `list`: a kind of package, the repositories, or a name. */
export function listQuery(subject: string, options: DnfOptions): Script {
  if (subject.startsWith('-')) throw notAName(subject);
  const ask = (...words: string[]) => sh`${dnfCommand('repoquery', options)} -q --qf ${FORMAT} ${words} || exit`;
  if (/^repos(?:itories)?$/.test(subject))
    return sh`r=$(${dnfCommand('repolist', options)} -q) || exit; printf '%s\n' "$r" | sed '1d; s/ .*/\tenabled/'`;
  if (/^(?:installed|available|upgrades|updates)$/.test(subject))
    return ask(`--${subject.replace('updates', 'upgrades')}`);
  return sh`${ask('--installed', subject)}; ${ask('--available', subject)}`;
}

export function parseList(printed: string | undefined): JsonObject[] {
  return rows(printed).map(([name, epoch, version, release, arch, repo]) => {
    if (version === undefined) return { repoid: name, state: epoch };
    const envra = `${epoch}:${name}-${version}-${release}.${arch}`;
    const yumstate = repo === '@System' ? 'installed' : 'available';
    return { name, epoch, version, release, arch, repo, envra, nevra: envra, yumstate };
  });
}
