import { sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import { type Collector, type Findings, valuesOf } from './gather.ts';
import { storage } from './storage.ts';

export const DMI = '/sys/class/dmi/id';

const FIRMWARE = `bios_date bios_vendor bios_version board_asset_tag board_name board_serial board_vendor board_version
  chassis_asset_tag chassis_serial chassis_vendor chassis_version product_name product_serial product_uuid
  product_version sys_vendor`.split(/\s+/);

function memory({ file }: Findings): JsonObject {
  const megabytes = (name: string) =>
    Math.floor(Number.parseInt(valuesOf(name, file('/proc/meminfo'))[0] ?? '0', 10) / 1024);
  const amounts = (kind: string) => {
    const [total, free] = [megabytes(`${kind}Total`), megabytes(`${kind}Free`)];
    return { total, free, used: total - free };
  };
  const [real, swap] = [amounts('Mem'), amounts('Swap')];
  const available = real.free + megabytes('Buffers') + megabytes('Cached');
  return {
    ...{ memtotal_mb: real.total, memfree_mb: real.free, swaptotal_mb: swap.total, swapfree_mb: swap.free },
    memory_mb: {
      real,
      nocache: { free: available, used: real.total - available },
      swap: { ...swap, cached: megabytes('SwapCached') },
    },
  };
}

function processors({ output, file }: Findings): JsonObject {
  const values = (name: string) => valuesOf(name, output('cpus'));
  const vcpus = values('processor').length;
  const cores = Number(values('cpu cores')[0] ?? 1);
  const allowed = valuesOf('Cpus_allowed', file('/proc/self/status'))[0]?.replaceAll(',', '') ?? '0';
  const nproc = BigInt(`0x${allowed}`).toString(2).replaceAll('0', '').length;
  return {
    processor: values('(?:processor|vendor_id|model name)'),
    processor_vcpus: vcpus,
    processor_count: new Set(values('physical id')).size || vcpus,
    processor_cores: cores,
    processor_threads_per_core: Math.floor(Number(values('siblings')[0] ?? cores) / cores),
    // The mask also has a bit for each processor that could be plugged in.
    processor_nproc: Math.min(nproc || vcpus, vcpus),
  };
}

export const hardware: Collector = {
  aliases: /^(?:processor(?:_cores|_count)?|mounts|devices)$/,
  brings: ['platform'],
  files: `/proc/meminfo /proc/uptime /proc/self/status ${FIRMWARE.map((name) => `${DMI}/${name}`).join(' ')} ${storage.files}`,
  paths: storage.paths,
  commands: (options) => ({
    cpus: sh`grep -E '^(processor|vendor_id|model name|physical id|cpu cores|siblings)' /proc/cpuinfo`,
    ...storage.commands(options),
  }),
  facts: (findings) => ({
    ...Object.fromEntries(
      FIRMWARE.map((name) => [name.replace('sys_', 'system_'), findings.file(`${DMI}/${name}`) || 'NA']),
    ),
    ...memory(findings),
    ...processors(findings),
    ...storage.facts(findings),
    uptime_seconds: Number.parseInt(findings.file('/proc/uptime'), 10) || 0,
  }),
};
