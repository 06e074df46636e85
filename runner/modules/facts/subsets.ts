import { InputError } from '../../source/errors.ts';
import { dateTime } from './date-time.ts';
import { distribution, lsb } from './distribution.ts';
import type { Collector } from './gather.ts';
import { hardware } from './hardware.ts';
import { local } from './local.ts';
import { network } from './network.ts';
import { apparmor, cmdline, dns, fips, iscsi, loadavg, selinux, sshKeys } from './settings.ts';
import { chroot, env, packageManager, platform, python, serviceManager, systemd, user } from './system.ts';
import { virtual } from './virtual.ts';

const MINIMUM: Record<string, Collector> = {
  ...{ apparmor, cmdline, date_time: dateTime, distribution, dns, env, fips, local, lsb, pkg_mgr: packageManager },
  ...{ platform, python, selinux, service_mgr: serviceManager, ssh_pub_keys: sshKeys, user },
};

/** The network is first, so that an interface cannot take the name of another fact. */
const ALL: Record<string, Collector> = { network, hardware, virtual, chroot, iscsi, loadavg, systemd, ...MINIMUM };

function namesFor(word: string): string[] {
  if (word === 'all' || word === 'min') return Object.keys(word === 'all' ? ALL : MINIMUM);
  return Object.keys(ALL).filter((name) => name === word || ALL[name]?.aliases?.test(word));
}

/** `min` comes unasked, and stays after `!all`. A subset that is named beats any exclusion. */
export function collectorsFor(words: readonly string[]): Collector[] {
  const asked = (words.length > 0 ? words : ['all']).filter((word) => !word.startsWith('!'));
  const unknown = asked.find((word) => namesFor(word).length === 0);
  if (unknown !== undefined) {
    throw new InputError(`Baton does not gather the subset "${unknown}".`, {
      remedy: `Choose from all, min, ${Object.keys(ALL).sort().join(', ')}.`,
    });
  }
  const excluded = words
    .filter((word) => word.startsWith('!'))
    .flatMap((word) => namesFor(word.slice(1)).filter((name) => word !== '!all' || !(name in MINIMUM)));
  const named = asked.filter((word) => word !== 'all' && word !== 'min').flatMap(namesFor);
  const chosen = [...named, ...['min', ...asked].flatMap(namesFor).filter((name) => !excluded.includes(name))];
  const wanted = new Set(chosen.flatMap((name) => [name, ...(ALL[name]?.brings ?? [])]));
  return Object.entries(ALL).flatMap(([name, collector]) => (wanted.has(name) ? collector : []));
}
