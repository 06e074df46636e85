import { sh } from '../../connection/script.ts';
import type { Collector, Findings } from './gather.ts';
import { DMI } from './hardware.ts';

/** What the firmware of each hypervisor or cloud calls its product or its maker. */
const HYPERVISORS: Record<string, RegExp> = {
  openstack: /^OpenStack/m,
  VMware: /^VMware/m,
  xen: /^Xen$/m,
  virtualbox: /^innotek GmbH$/m,
  oVirt: /^oVirt$/m,
  KubeVirt: /^KubeVirt$/m,
  kvm: /^(?:KVM|QEMU|Bochs|AHV$|Amazon EC2|DigitalOcean|Google$|Hetzner|Scaleway|Nutanix)/m,
  VirtualPC: /^Microsoft Corporation$/m,
  parallels: /^Parallels/m,
};

function containerOf({ file, output, paths }: Findings): string | undefined {
  const named = file('/run/systemd/container') || output('container').replace('container=', '');
  if (named) return /^(?:lxc|podman|docker)/.exec(named)?.[0] ?? 'container';
  if (paths.has('/.dockerenv')) return 'docker';
  if (paths.has('/run/.containerenv')) return 'podman';
  return paths.has('/proc/vz') && !paths.has('/proc/bc') ? 'openvz' : undefined;
}

export const virtual: Collector = {
  aliases: /^virtualization_(?:type|role|tech_guest|tech_host)$/,
  files: `/run/systemd/container /proc/xen/capabilities ${DMI}/product_name ${DMI}/sys_vendor ${DMI}/bios_vendor`,
  paths: '/.dockerenv /run/.containerenv /proc/vz /proc/bc /proc/xen /dev/kvm /sys/module/vboxdrv',
  commands: () => ({ container: sh`[ -d /run/systemd/system ] || grep -ao 'container=[a-z-]*' /proc/1/environ` }),
  facts(findings) {
    const { file, paths } = findings;
    const firmware = ['product_name', 'sys_vendor', 'bios_vendor'].map((name) => file(`${DMI}/${name}`)).join('\n');
    const container = containerOf(findings);
    const isXenHost = file('/proc/xen/capabilities').includes('control_d');
    const hypervisor = Object.keys(HYPERVISORS).find((name) => HYPERVISORS[name]?.test(firmware));
    const named = (...names: (string | false | undefined)[]) => [
      ...new Set(names.filter((name) => typeof name === 'string')),
    ];
    const guest = named(container, container && 'container', paths.has('/proc/xen') && !isXenHost && 'xen', hypervisor);
    const host = named(
      isXenHost && 'xen',
      paths.has('/dev/kvm') && 'kvm',
      paths.has('/sys/module/vboxdrv') && 'virtualbox',
    );
    return {
      virtualization_type: guest[0] ?? host[0] ?? 'NA',
      virtualization_role: guest[0] ? 'guest' : host[0] ? 'host' : 'NA',
      virtualization_tech_guest: guest,
      virtualization_tech_host: host,
    };
  },
};
