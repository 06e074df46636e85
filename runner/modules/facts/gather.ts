import { lines, Script, sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';

/** What the host printed. A source that it lacks is empty. */
export interface Findings {
  /** The output of one of the collector's commands. */
  output(name: string): string;
  /** The text of one of its files, without the last line end. */
  file(path: string): string;
  /** Those of its `files` that have any text, and those of its `paths` that exist. */
  paths: ReadonlySet<string>;
  environment: Record<string, string>;
}

export interface GatherOptions {
  gather_timeout: number;
  fact_path: string;
}

/** One of Ansible's subsets of facts. Files are cheaper than commands: one process reads them all. */
export interface Collector {
  /** Other names for the subset. */
  aliases?: RegExp;
  /** The subsets that come with it. */
  brings?: string[];
  /** Paths and patterns for the shell, with spaces between: files to read, and paths that only have to exist. */
  files?: string;
  paths?: string;
  commands?(options: GatherOptions): Record<string, Script>;
  facts(findings: Findings): JsonObject;
}

/** Sets `$m` to the name of the host's package manager. Debian also packages those of other families. */
export const FIND_PACKAGE_MANAGER = sh`if [ -f /etc/debian_version ]; then m=apt; elif [ /usr/bin/dnf -ef /usr/bin/dnf5 ]; then m=dnf5; else
for m in dnf dnf5 yum zypper apk pacman unknown; do if command -v $m >/dev/null; then break; fi; done; fi`;

export function gatherScript(collectors: readonly Collector[], options: GatherOptions): Script {
  const all = (kind: 'files' | 'paths') =>
    new Script([...new Set(collectors.flatMap((each) => each[kind]?.trim().split(/\s+/) ?? []))].join(' '));
  const commands = Object.entries(Object.assign({}, ...collectors.map((each) => each.commands?.(options))));
  return lines([
    // Entries of the environment hold a "=", and the names of the outputs after them do not.
    sh`exec 2>/dev/null; env -0; export LC_ALL=C PATH="$PATH:/usr/sbin:/sbin"`,
    sh`printf 'files\0'; grep -aH '' /dev/null ${all('files')}`,
    sh`printf '\0paths\0'; for p in ${all('paths')}; do [ ! -e "$p" ] || echo "$p"; done`,
    ...commands.map(([name, command]) => sh`printf '\0%s\0' ${name}; ${command as Script}`),
    sh`true`,
  ]);
}

export function parseFindings(printed: string): Findings {
  const fields = printed.split('\0');
  const start = fields.indexOf('files');
  const outputs = new Map<string | undefined, string | undefined>();
  for (let index = start; index < fields.length; index += 2) outputs.set(fields[index], fields[index + 1]);
  const files = new Map<string, string>();
  for (const [, path = '', line] of outputs.get('files')?.matchAll(/^([^:\n]+):(.*)$/gm) ?? []) {
    files.set(path, `${files.get(path) ?? ''}${line}\n`);
  }
  return {
    output: (name) => outputs.get(name)?.trim() ?? '',
    file: (path) => files.get(path)?.trim() ?? '',
    paths: new Set([...files.keys(), ...(outputs.get('paths')?.match(/.+/g) ?? [])]),
    environment: Object.fromEntries(fields.slice(0, start).map((entry) => entry.split(/=(.*)/s, 2))),
  };
}

/** The names of what is directly inside each folder, as far as it was asked for. */
export function folders({ paths }: Findings): (folder: string) => string[] {
  const inside = new Map<string, Set<string>>();
  for (const path of paths) {
    for (const { 0: name, index } of path.matchAll(/[^/]+/g)) {
      const folder = path.slice(0, index - 1);
      inside.set(folder, (inside.get(folder) ?? new Set()).add(name));
    }
  }
  return (folder) => [...(inside.get(folder) ?? [])];
}

/** `KEY=value` lines, as in os-release. */
export function assignments(text: string): Record<string, string | undefined> {
  return Object.fromEntries(Array.from(text.matchAll(/^(\w+)=(["']?)(.*)\2$/gm), ([, key, , value]) => [key, value]));
}

/** The values of the `name: value` lines with this name, as in /proc. */
export function valuesOf(name: string, text: string): string[] {
  return Array.from(text.matchAll(new RegExp(`^${name}[ \\t]*:[ \\t]*(.*)`, 'gm')), ([, value = '']) => value);
}
