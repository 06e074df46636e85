import type { JsonObject } from '../../source/value.ts';
import type { Findings } from './gather.ts';

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const HYPERVISORS: Record<string, string> = {
  qemu: 'kvm',
  amazon: 'kvm',
  oracle: 'virtualbox',
  vmware: 'VMware',
  microsoft: 'VirtualPC',
};

/** From `date '+%s %z %Z'`. */
function dateTime(printed: string): JsonObject {
  const [epoch = '0', offset = '+0000', tz] = printed.split(' ');
  const minutesAhead = Math.trunc(Number(offset) / 100) * 60 + (Number(offset) % 100);
  const utc = new Date(Number(epoch) * 1000).toISOString().slice(0, 19);
  const local = new Date((Number(epoch) + minutesAhead * 60) * 1000);
  const [date = '', time = ''] = local.toISOString().slice(0, 19).split('T');
  const [year, month, day] = date.split('-');
  const [hour, minute, second] = time.split(':');
  const basic = `${date}T${time}`.replace(/[-:]/g, '');
  return {
    ...{ year, month, day, hour, minute, second, date, time, epoch, epoch_int: epoch, tz, tz_offset: offset },
    ...{ weekday: WEEKDAYS[local.getUTCDay()], weekday_number: String(local.getUTCDay()) },
    ...{
      iso8601: `${utc}Z`,
      iso8601_micro: `${utc}.000000Z`,
      iso8601_basic: `${basic}000000`,
      iso8601_basic_short: basic,
    },
  };
}

function platform({ output }: Findings): JsonObject {
  const [system, nodename = '', kernel, ...rest] = output('uname').split(' ');
  const machine = rest.pop() ?? '';
  const fqdn = output('fqdn') || nodename;
  return {
    ...{ system, kernel, kernel_version: rest.join(' '), machine, architecture: machine.replace(/^i\d86$/, 'i386') },
    ...{ nodename, hostname: nodename.split('.')[0], fqdn, domain: fqdn.split('.').slice(1).join('.') },
    userspace_bits: output('bits') || (machine.includes('64') ? '64' : '32'),
  };
}

export function systemFacts(findings: Findings): JsonObject {
  const { output, file } = findings;
  const [user_id, , uid, gid, user_gecos, user_dir, user_shell] = output('user').split(':');
  const enforce = file('/sys/fs/selinux/enforce');
  const init = file('/proc/1/comm');
  return {
    ...platform(findings),
    ...{ user_id, user_uid: Number(uid), user_gid: Number(gid), user_gecos, user_dir, user_shell },
    ...(output('python') && { python_version: output('python').split(' ')[1] }),
    ...(file('/etc/machine-id') && { machine_id: file('/etc/machine-id') }),
    env: findings.environment,
    date_time: dateTime(output('date')),
    service_mgr: output('systemd') || (init.startsWith('openrc') ? 'openrc' : init === 'init' ? 'sysvinit' : 'service'),
    pkg_mgr: output('packages'),
    fips: file('/proc/sys/crypto/fips_enabled') === '1',
    selinux: enforce
      ? { status: 'enabled', mode: enforce === '1' ? 'enforcing' : 'permissive' }
      : { status: 'disabled' },
  };
}

export function virtualFacts({ output }: Findings): JsonObject {
  const kind = output('virtual');
  if (!kind || kind === 'none') return { virtualization_type: 'NA', virtualization_role: 'NA' };
  return { virtualization_type: HYPERVISORS[kind] ?? kind, virtualization_role: 'guest' };
}
