import { lines, type Script, sh } from '../../connection/script.ts';

/** What the host printed. A source that it lacks is empty. */
export interface Findings {
  /** The output of one of the commands below. */
  output(name: string): string;
  /** The text of one of the files below, without its last line end. */
  file(path: string): string;
  environment: Record<string, string>;
}

export type Subset = 'min' | 'hardware' | 'network' | 'virtual';

const FILES: Record<Subset, Script> = {
  min: sh`/etc/os-release /usr/lib/os-release /etc/lsb-release /etc/debian_version /etc/machine-id /proc/1/comm \
    /proc/sys/crypto/fips_enabled /sys/fs/selinux/enforce`,
  hardware: sh`/proc/meminfo /proc/mounts /proc/uptime`,
  network: sh`/sys/class/net/*/address /sys/class/net/*/mtu`,
  virtual: sh``,
};

function commands(seconds: number): Record<Subset, Record<string, Script>> {
  return {
    min: {
      uname: sh`uname -snrvm`,
      user: sh`u=$(id -u); getent passwd "$u" || grep "^[^:]*:[^:]*:$u:" /etc/passwd || echo "$USER::$u:$(id -g)::$HOME:"`,
      date: sh`date '+%s %z %Z'`,
      fqdn: sh`timeout ${seconds} hostname -f`,
      bits: sh`getconf LONG_BIT`,
      lsb: sh`[ -f /etc/lsb-release ] || ! command -v lsb_release >/dev/null || lsb_release -a`,
      python: sh`! command -v python3 >/dev/null || python3 -V`,
      systemd: sh`[ ! -d /run/systemd/system ] || echo systemd`,
      packages: sh`${FIND_PACKAGE_MANAGER}; echo $m`,
    },
    hardware: {
      cpus: sh`grep -E '^(processor|physical id|cpu cores)' /proc/cpuinfo`,
      // A network mount that is down would hang it.
      df: sh`timeout -s KILL ${seconds} df -kP`,
    },
    network: { addresses: sh`ip -o addr`, route4: sh`ip -4 route show default`, route6: sh`ip -6 route show default` },
    virtual: { virtual: sh`systemd-detect-virt` },
  };
}

/** Sets `$m` to the name of the host's package manager. Debian also packages those of other families. */
export const FIND_PACKAGE_MANAGER = sh`if [ -f /etc/debian_version ]; then m=apt; else
for m in dnf5 dnf yum zypper apk pacman unknown; do if command -v $m >/dev/null; then break; fi; done; fi`;

export function gatherScript(subsets: readonly Subset[], seconds: number): Script {
  const wanted = subsets.flatMap((subset) => Object.entries(commands(seconds)[subset]));
  return lines([
    // Entries of the environment hold a "=", and the names of the outputs after them do not.
    sh`exec 2>/dev/null; env -0; export LC_ALL=C PATH="$PATH:/usr/sbin:/sbin"`,
    sh`printf 'files\0'; grep -H '' /dev/null ${subsets.map((subset) => FILES[subset])}`,
    ...wanted.map(([name, command]) => sh`printf '\0%s\0' ${name}; ${command}`),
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
    environment: Object.fromEntries(fields.slice(0, start).map((entry) => entry.split(/=(.*)/s, 2))),
  };
}
