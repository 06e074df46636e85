import { sh } from '../../connection/script.ts';
import { assignments, type Collector, type Findings, valuesOf } from './gather.ts';

/** Ansible's names for the IDs of os-release, by family. Any other ID is capitalised, and takes ID_LIKE's family. */
const FAMILIES: Record<string, Record<string, string>> = {
  Debian: {
    ...{ debian: 'Debian', raspbian: 'Debian', ubuntu: 'Ubuntu', linuxmint: 'Linux Mint', pop: 'Pop!_OS' },
    ...{ devuan: 'Devuan', kali: 'Kali' },
  },
  RedHat: {
    ...{ rhel: 'RedHat', centos: 'CentOS', fedora: 'Fedora', rocky: 'Rocky', almalinux: 'AlmaLinux' },
    ...{ ol: 'OracleLinux', amzn: 'Amazon', openEuler: 'openEuler', alinux: 'Alibaba' },
  },
  Suse: {
    ...{ sles: 'SLES', sled: 'SLED', suse: 'SUSE', 'sl-micro': 'SL-Micro', 'opensuse-microos': 'openSUSE MicroOS' },
    ...{ 'opensuse-leap': 'openSUSE Leap', 'opensuse-tumbleweed': 'openSUSE Tumbleweed' },
  },
  Archlinux: { arch: 'Archlinux', archarm: 'Archlinux', manjaro: 'Archlinux' },
  Alpine: { alpine: 'Alpine' },
  Flatcar: { flatcar: 'Flatcar' },
};

const KNOWN = new Map(
  Object.entries(FAMILIES).flatMap(([family, names]) =>
    Object.entries(names).map(([id, name]) => [id, { name, family }] as const),
  ),
);

function releaseOf(release: Record<string, string | undefined>, minor = '0'): string {
  // SUSE's service pack stands in for a name.
  if (/^(?:sle[sd]|opensuse-leap)$/.test(release.ID ?? '')) return minor;
  if (release.ID === 'opensuse-tumbleweed') return '';
  if (release.NAME === 'CentOS Stream') return 'Stream';
  return release.VERSION_CODENAME ?? /\((.+)\)/.exec(release.VERSION ?? '')?.[1] ?? 'NA';
}

function versionOf(id: string, stated: string | undefined, { file }: Findings): string {
  // These leave the point release out of os-release.
  const pointRelease = { debian: file('/etc/debian_version'), centos: file('/etc/centos-release') }[id];
  return /(?<![\w.])\d+\.\d+/.exec(pointRelease ?? '')?.[0] ?? stated ?? (pointRelease || 'NA');
}

export const distribution: Collector = {
  aliases: /^(?:distribution_\w+|os_family)$/,
  files: '/etc/os-release /usr/lib/os-release /etc/debian_version /etc/centos-release',
  facts(findings) {
    const release = assignments(findings.file('/etc/os-release') || findings.file('/usr/lib/os-release'));
    const id = release.ID ?? 'unknown';
    const name = KNOWN.get(id)?.name ?? id.replace(/^./, (initial) => initial.toUpperCase());
    const family = [id, ...(release.ID_LIKE?.split(' ') ?? [])].map((kin) => KNOWN.get(kin)?.family).find(Boolean);
    const version = versionOf(id, release.VERSION_ID, findings);
    const [major, minor] = version.split('.');
    return {
      distribution: name,
      distribution_version: version,
      distribution_major_version: major,
      distribution_minor_version: id === 'amzn' ? (minor ?? 'NA') : id === 'debian' ? minor : undefined,
      distribution_release: releaseOf(release, minor),
      os_family: family ?? name,
    };
  },
};

export const lsb: Collector = {
  files: '/etc/lsb-release',
  commands: () => ({ lsb: sh`[ -f /etc/lsb-release ] || ! command -v lsb_release >/dev/null || lsb_release -a` }),
  facts({ file, output }) {
    const written = assignments(file('/etc/lsb-release'));
    const field = (label: string) =>
      written[`DISTRIB_${label.toUpperCase()}`] ?? valuesOf(`.*${label}`, output('lsb'))[0];
    const [id, release, codename, description] = ['ID', 'Release', 'Codename', 'Description'].map(field);
    return { lsb: id ? { id, release, codename, description, major_release: release?.split('.')[0] } : {} };
  },
};
