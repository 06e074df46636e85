import type { JsonObject } from '../../source/value.ts';
import type { Findings } from './gather.ts';

/** Ansible's name and family for an ID of os-release. Any other ID is capitalised, and takes the family of ID_LIKE. */
const KNOWN = new Map(
  Object.entries({
    debian: ['Debian', 'Debian'],
    raspbian: ['Debian', 'Debian'],
    ubuntu: ['Ubuntu', 'Debian'],
    linuxmint: ['Linux Mint', 'Debian'],
    pop: ['Pop!_OS', 'Debian'],
    rhel: ['RedHat', 'RedHat'],
    centos: ['CentOS', 'RedHat'],
    fedora: ['Fedora', 'RedHat'],
    rocky: ['Rocky', 'RedHat'],
    almalinux: ['AlmaLinux', 'RedHat'],
    ol: ['OracleLinux', 'RedHat'],
    amzn: ['Amazon', 'RedHat'],
    sles: ['SLES', 'Suse'],
    suse: ['SUSE', 'Suse'],
    'opensuse-leap': ['openSUSE Leap', 'Suse'],
    'opensuse-tumbleweed': ['openSUSE Tumbleweed', 'Suse'],
    arch: ['Archlinux', 'Archlinux'],
    archarm: ['Archlinux', 'Archlinux'],
    alpine: ['Alpine', 'Alpine'],
  }),
);

function assignments(text: string): Record<string, string | undefined> {
  return Object.fromEntries(Array.from(text.matchAll(/^(\w+)=(["']?)(.*)\2$/gm), ([, key, , value]) => [key, value]));
}

function lsb({ file, output }: Findings): JsonObject {
  const written = assignments(file('/etc/lsb-release'));
  const field = (label: string) =>
    written[`DISTRIB_${label.toUpperCase()}`] ?? new RegExp(`${label}:\\s*(.*)`).exec(output('lsb'))?.[1];
  const [id, release, codename, description] = ['ID', 'Release', 'Codename', 'Description'].map(field);
  return id ? { id, release, codename, description, major_release: release?.split('.')[0] } : {};
}

export function distributionFacts(findings: Findings): JsonObject {
  const release = assignments(findings.file('/etc/os-release') || findings.file('/usr/lib/os-release'));
  const id = release.ID ?? 'unknown';
  const distribution = KNOWN.get(id)?.[0] ?? id.replace(/^./, (initial) => initial.toUpperCase());
  const family = [id, ...(release.ID_LIKE?.split(' ') ?? [])].map((kin) => KNOWN.get(kin)?.[1]).find(Boolean);
  // Debian's os-release leaves out the point release.
  const pointRelease = id === 'debian' ? /^\d+\.\d+$/.exec(findings.file('/etc/debian_version'))?.[0] : undefined;
  const version = pointRelease ?? release.VERSION_ID ?? 'NA';
  return {
    distribution,
    distribution_version: version,
    distribution_major_version: version.split('.')[0],
    distribution_release: release.VERSION_CODENAME || (/\((.+)\)/.exec(release.VERSION ?? '')?.[1] ?? 'NA'),
    os_family: family ?? distribution,
    lsb: lsb(findings),
  };
}
