import type { JsonObject } from '../../source/value.ts';
import type { Findings } from './gather.ts';

function mounts({ file, output }: Findings): JsonObject[] {
  const sizes = new Map<string | undefined, JsonObject>();
  for (const [, total, available, mount] of output('df').matchAll(/ (\d+) +\d+ +(\d+) +\S+ (\/.*)$/gm)) {
    sizes.set(mount, { size_total: Number(total) * 1024, size_available: Number(available) * 1024 });
  }
  const decode = (field: string) =>
    field.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  return file('/proc/mounts')
    .split('\n')
    .map((line) => line.split(' ').map(decode))
    .filter(([device = '']) => device.startsWith('/') || device.includes(':/'))
    .map(([device, mount, fstype, options]) => ({ device, mount, fstype, options, ...sizes.get(mount) }));
}

export function hardwareFacts(findings: Findings): JsonObject {
  const megabytes = (name: string) =>
    Math.floor(Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(findings.file('/proc/meminfo'))?.[1] ?? 0) / 1024);
  const values = (name: string) =>
    Array.from(findings.output('cpus').matchAll(new RegExp(`^${name}\\s*:\\s*(\\d+)`, 'gm')), ([, value]) =>
      Number(value),
    );
  const vcpus = values('processor').length;
  return {
    memtotal_mb: megabytes('MemTotal'),
    memfree_mb: megabytes('MemFree'),
    swaptotal_mb: megabytes('SwapTotal'),
    swapfree_mb: megabytes('SwapFree'),
    processor_vcpus: vcpus,
    processor_count: new Set(values('physical id')).size || vcpus,
    processor_cores: values('cpu cores')[0] ?? 1,
    uptime_seconds: Number.parseInt(findings.file('/proc/uptime'), 10) || 0,
    mounts: mounts(findings),
  };
}
