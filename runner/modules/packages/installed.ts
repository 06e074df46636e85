import { type Script, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';

export interface Package extends JsonObject {
  name: string;
  version: string;
  arch?: string | undefined;
  release?: string | undefined;
  epoch?: number | null;
  /** dpkg's word for a package that is there only in part, such as `config-files`. */
  partly?: string | undefined;
}

/** A host's record of what is installed. Reading it takes no lock and no index. */
export interface Database {
  /** Prints every package. */
  list: Script;
  parse(printed: string): Package[];
}

/** The lines that have tabs, in fields. Programs print their complaints between them. */
export function rows(printed = ''): string[][] {
  return printed
    .split('\n')
    .map((line) => line.split('\t'))
    .filter((fields) => fields.length > 1);
}

export const DPKG: Database = {
  list: sh`dpkg-query -W -f '\${Package}\t\${Version}\t\${Architecture}\t\${Section}\t\${db:Status-Status}\n'`,
  parse: (printed) =>
    rows(printed)
      .filter((fields) => fields[4] !== 'not-installed')
      .map(([name = '', version = '', arch, category, status = '']) => {
        return { name, version, arch, category, ...(!/^(?:installed|triggers)/.test(status) && { partly: status }) };
      }),
};

export const RPM_FORMAT = sh`--qf '%{NAME}\t%{VERSION}\t%{RELEASE}\t%{EPOCH}\t%{ARCH}\n'`;

export const RPM: Database = {
  list: sh`rpm -qa ${RPM_FORMAT}`,
  parse: (printed) =>
    rows(printed).map(([name = '', version = '', release, epoch, arch]) => {
      return { name, version, release, epoch: epoch === '(none)' ? null : Number(epoch), arch };
    }),
};

export const PACMAN: Database = {
  // pacman exits 1 if nothing is installed.
  list: sh`LC_ALL=C pacman -Qi | grep -E '^(Name|Version|Architecture|Provides) ' || :`,
  parse: (printed) =>
    Array.from(
      printed.matchAll(/^Name *: (.*)\nVersion *: (.*)\nArchitecture *: (.*)\nProvides *: (.*)$/gm),
      ([, name = '', version = '', arch, provided = '']) => {
        const provides = provided === 'None' ? null : provided.split(/ +/).map((each) => each.replace(/=.*/, ''));
        return { name, version, arch, provides };
      },
    ),
};

export const APK: Database = {
  list: sh`apk info -v`,
  parse: (printed) =>
    Array.from(printed.matchAll(/^(\S+)-(\d[^-\s]*)-(r\d+)$/gm), ([, name = '', version = '', release]) => {
      return { name, version, release };
    }),
};
