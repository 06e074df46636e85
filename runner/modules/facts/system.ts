import { sh } from '../../connection/script.ts';
import { type Collector, FIND_PACKAGE_MANAGER, type Findings, valuesOf } from './gather.ts';

/** Roles check the version to learn whether their modules will run, or to choose between Python 2 and 3. */
const WITHOUT_PYTHON = '3.13.0';

const PYTHON = { python: sh`! command -v python3 || python3 -V` };

function pythonOf({ output }: Findings) {
  const [, executable, version = WITHOUT_PYTHON] = /^(.*)\nPython (\d+\.\d+\.\d+)/.exec(output('python')) ?? [];
  return { executable, version };
}

export const python: Collector = {
  commands: () => PYTHON,
  facts(findings) {
    const { executable, version } = pythonOf(findings);
    const [major = 0, minor = 0, micro = 0] = version.split('.').map(Number);
    const parts = { major, minor, micro, releaselevel: 'final', serial: 0 };
    return { python: { executable, version: parts, version_info: Object.values(parts) } };
  },
};

export const platform: Collector = {
  aliases: /^(?:system|kernel(?:_version)?|machine(?:_id)?|python_version|architecture)$/,
  files: '/etc/machine-id',
  commands: ({ gather_timeout }) => ({
    uname: sh`uname -snrvm`,
    fqdn: sh`timeout ${gather_timeout} hostname -f`,
    bits: sh`getconf LONG_BIT`,
    ...PYTHON,
  }),
  facts(findings) {
    const { output, file } = findings;
    const [system, nodename = '', kernel, ...rest] = output('uname').split(' ');
    const machine = rest.pop() ?? '';
    const architecture = machine.replace(/^i\d86$/, 'i386');
    const fqdn = output('fqdn') || nodename;
    const userspace_bits = output('bits') || (machine.includes('64') ? '64' : '32');
    const isIntel = architecture === 'i386' || architecture === 'x86_64';
    return {
      ...{ system, kernel, kernel_version: rest.join(' '), machine, architecture, userspace_bits },
      ...{ nodename, hostname: nodename.split('.')[0], fqdn, domain: fqdn.split('.').slice(1).join('.') },
      userspace_architecture: isIntel ? (userspace_bits === '64' ? 'x86_64' : 'i386') : undefined,
      machine_id: file('/etc/machine-id') || undefined,
      python_version: pythonOf(findings).version,
    };
  },
};

export const user: Collector = {
  aliases: /^(?:user_(?:id|uid|gid|gecos|dir|shell)|(?:real|effective)_user_id|effective_group_ids)$/,
  files: '/proc/self/status',
  commands: () => ({
    user: sh`u=$(id -u); getent passwd "$u" || grep "^[^:]*:[^:]*:$u:" /etc/passwd || echo "$USER::$u:$(id -g)::$HOME:"`,
  }),
  facts({ output, file }) {
    const [user_id, , uid, gid, user_gecos, user_dir, user_shell] = output('user').split(':');
    const [real_user_id, effective_user_id, real_group_id, effective_group_id] = ['Uid', 'Gid'].flatMap((name) =>
      (valuesOf(name, file('/proc/self/status'))[0]?.split('\t', 2) ?? []).map(Number),
    );
    return {
      ...{ user_id, user_uid: Number(uid), user_gid: Number(gid), user_gecos, user_dir, user_shell },
      ...{ real_user_id, effective_user_id, real_group_id, effective_group_id },
    };
  },
};

export const serviceManager: Collector = {
  brings: ['platform', 'distribution'],
  files: '/proc/1/comm',
  paths: '/run/systemd/system /sbin/openrc /etc/init.d',
  facts({ file, paths }) {
    if (paths.has('/run/systemd/system')) return { service_mgr: 'systemd' };
    const first = file('/proc/1/comm').replace(/-init$/, '');
    if (!/^(?:init|.*sh|)$/.test(first)) return { service_mgr: first };
    return { service_mgr: paths.has('/sbin/openrc') ? 'openrc' : paths.has('/etc/init.d') ? 'sysvinit' : 'service' };
  },
};

export const systemd: Collector = {
  // The library's name tells the version, and saves starting systemctl.
  paths: '/run/systemd/system /usr/lib*/systemd/libsystemd-shared-* /usr/lib/*-linux-*/systemd/libsystemd-shared-*',
  facts({ paths }) {
    const version = paths.has('/run/systemd/system') && /libsystemd-shared-(\d+)/.exec([...paths].join())?.[1];
    return version ? { systemd: { version: Number(version) } } : {};
  },
};

export const packageManager: Collector = {
  brings: ['distribution'],
  commands: () => ({ packages: sh`${FIND_PACKAGE_MANAGER}; echo $m` }),
  facts: ({ output }) => ({ pkg_mgr: output('packages') }),
};

export const env: Collector = { facts: ({ environment }) => ({ env: environment }) };

export const chroot: Collector = {
  aliases: /^is_chroot$/,
  commands: () => ({ chroot: sh`[ ! -e /proc/1/root/. ] || [ / -ef /proc/1/root/. ] || echo yes` }),
  facts: ({ output }) => ({ is_chroot: output('chroot') !== '' }),
};
