import { sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import { type Collector, type Findings, folders } from './gather.ts';

const SECTOR_BYTES = 512;
const KINDS_OF_LINK = { ids: 'id', uuids: 'uuid', labels: 'label' };

/** The names in /dev/disk/by-KIND that lead to a device. */
function linksOf({ output }: Findings): (device: string, kind: string) => string[] {
  const links = new Map<string, string[]>();
  for (const [, kind, name = '', device] of output('links').matchAll(/\/dev\/disk\/by-(\w+)\/(\S+) -> .*\/(\S+)$/gm)) {
    links.set(`${device} ${kind}`, [...(links.get(`${device} ${kind}`) ?? []), name]);
  }
  for (const [, name, device] of output('links').matchAll(/\/dev\/mapper\/(\S+) -> .*\/(\S+)$/gm)) {
    links.set(`mapper/${name} uuid`, links.get(`${device} uuid`) ?? []);
  }
  return (device, kind) => links.get(`${device} ${kind}`) ?? [];
}

function mounts(findings: Findings): JsonObject[] {
  const links = linksOf(findings);
  const sizes = new Map<string | undefined, JsonObject>();
  for (const [, numbers = '', mount] of findings.output('sizes').matchAll(/^((?:\d+ ){5})(\/.*)$/gm)) {
    const [block_size = 0, block_total = 0, block_available = 0, inode_total = 0, inode_available = 0] = numbers
      .split(' ')
      .map(Number);
    sizes.set(mount, {
      ...{ size_total: block_size * block_total, size_available: block_size * block_available },
      ...{ block_size, block_total, block_available, block_used: block_total - block_available },
      ...{ inode_total, inode_available, inode_used: inode_total - inode_available },
    });
  }
  const decode = (field: string) =>
    field.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  return (findings.output('mounts').match(/.+/g) ?? []).map((line) => {
    const [device = '', mount, fstype, options, dump, passno] = line.split(' ').map(decode);
    const uuid = links(device.replace('/dev/', ''), 'uuid')[0] ?? 'N/A';
    return { device, mount, fstype, options, dump: Number(dump), passno: Number(passno), uuid, ...sizes.get(mount) };
  });
}

function readable(bytes: number): string {
  const power = bytes < 1024 ? 0 : Math.floor(Math.log2(bytes) / 10);
  return `${(bytes / 1024 ** power).toFixed(2)} ${['Bytes', 'KB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

function devices(findings: Findings): JsonObject {
  const { file } = findings;
  const [inside, links] = [folders(findings), linksOf(findings)];
  const common = (folder: string, name: string) => ({
    sectors: Number(file(`${folder}/size`)),
    size: readable(Number(file(`${folder}/size`)) * SECTOR_BYTES),
    holders: inside(`${folder}/holders`).map((holder) => file(`/sys/block/${holder}/dm/name`) || holder),
    links: Object.fromEntries(Object.entries(KINDS_OF_LINK).map(([key, kind]) => [key, links(name, kind)])),
  });
  const disks = inside('/sys/block').map((name) => {
    const disk = `/sys/block/${name}`;
    const partitions = inside(disk)
      .filter((part) => file(`${disk}/${part}/start`))
      .map((part) => [
        part,
        {
          ...common(`${disk}/${part}`, part),
          start: file(`${disk}/${part}/start`),
          uuid: links(part, 'uuid')[0] ?? null,
        },
      ]);
    const details = {
      ...{ model: file(`${disk}/device/model`) || null, vendor: file(`${disk}/device/vendor`) || null },
      ...{ removable: file(`${disk}/removable`), rotational: file(`${disk}/queue/rotational`) },
      ...{ sectorsize: file(`${disk}/queue/logical_block_size`), partitions: Object.fromEntries(partitions) },
    };
    return [name, { ...common(disk, name), ...details }];
  });
  return Object.fromEntries(disks);
}

const OF_A_DISK =
  'size removable queue/rotational queue/logical_block_size device/model device/vendor dm/name *[0-9]/start *[0-9]/size';

export const storage = {
  files: OF_A_DISK.replace(/\S+/g, '/sys/block/*/$&'),
  paths: '/sys/block/*/holders/* /sys/block/*/*[0-9]/holders/*',
  commands: ({ gather_timeout }) => ({
    links: sh`set -- /dev/disk/by-*/; [ ! -e "$1" ] || ls -ld /dev/disk/by-*/* /dev/mapper/*`,
    mounts: sh`a=$(grep -E '^(/|[^ ]*:/)' /proc/mounts); printf '%s\n' "$a"`,
    // A network mount that is down would hang it, so those are asked apart from the others.
    sizes: sh`for k in near far; do set --
while read -r d p _; do case $p in *\\*) p=$(printf %b "$p");; esac
case $d in /[!/]*) n=near;; *) n=far;; esac; [ -z "$p" ] || [ "$n" != "$k" ] || set -- "$@" "$p"; done <<EOF
$a
EOF
[ $# = 0 ] || timeout -s KILL ${gather_timeout} stat -f -c '%S %b %a %c %d %n' "$@"; done`,
  }),
  facts: (findings) => ({ mounts: mounts(findings), devices: devices(findings) }),
} satisfies Collector;
