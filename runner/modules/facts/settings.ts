import type { Json, JsonObject } from '../../source/value.ts';
import { assignments, type Collector } from './gather.ts';

export const selinux: Collector = {
  files: '/sys/fs/selinux/enforce /sys/fs/selinux/policyvers /etc/selinux/config',
  facts({ file }) {
    const enforce = file('/sys/fs/selinux/enforce');
    if (!enforce) return { selinux: { status: 'disabled' }, selinux_python_present: true };
    const { SELINUX: config_mode = 'unknown', SELINUXTYPE: type = 'unknown' } = assignments(
      file('/etc/selinux/config'),
    );
    const mode = enforce === '1' ? 'enforcing' : 'permissive';
    const policyvers = Number(file('/sys/fs/selinux/policyvers'));
    return { selinux: { status: 'enabled', mode, config_mode, type, policyvers }, selinux_python_present: true };
  },
};

export const apparmor: Collector = {
  paths: '/sys/kernel/security/apparmor',
  facts: ({ paths }) => ({ apparmor: { status: paths.has('/sys/kernel/security/apparmor') ? 'enabled' : 'disabled' } }),
};

export const fips: Collector = {
  files: '/proc/sys/crypto/fips_enabled',
  facts: ({ file }) => ({ fips: file('/proc/sys/crypto/fips_enabled') === '1' }),
};

export const cmdline: Collector = {
  files: '/proc/cmdline',
  facts({ file }) {
    const words = file('/proc/cmdline').match(/(?:"[^"]*"|\S)+/g) ?? [];
    const pairs = words.map((word): [string, Json] => {
      const [key = '', value] = word.replaceAll('"', '').split(/=(.*)/);
      return [key, value ?? true];
    });
    // `proc_cmdline` keeps every value of a repeated key, and `cmdline` the last.
    const all = new Map<string, Json>();
    for (const [key, value] of pairs)
      all.set(key, all.has(key) && value !== true ? [all.get(key) ?? [], value].flat() : value);
    return { cmdline: Object.fromEntries(pairs), proc_cmdline: Object.fromEntries(all) };
  },
};

export const dns: Collector = {
  files: '/etc/resolv.conf',
  facts({ file }) {
    const found: JsonObject & { nameservers?: string[] } = {};
    for (const line of file('/etc/resolv.conf').split('\n')) {
      const [keyword, ...words] = line.trim().split(/\s+/);
      if (keyword === 'nameserver') found.nameservers = [...(found.nameservers ?? []), ...words];
      if (keyword === 'domain') found.domain = words[0];
      if (keyword === 'search' || keyword === 'sortlist') found[keyword] = words;
      if (keyword === 'options') found.options = Object.fromEntries(words.map((word) => [...word.split(':'), true]));
    }
    return { dns: found };
  },
};

export const sshKeys: Collector = {
  aliases: /^ssh_host_(?:pub_keys|key_\w+_public)$/,
  files: '/etc/ssh/ssh_host_*_key.pub',
  facts({ file }) {
    const entries = ['dsa', 'rsa', 'ecdsa', 'ed25519'].flatMap((algorithm) => {
      const [type, key] = file(`/etc/ssh/ssh_host_${algorithm}_key.pub`).split(/\s+/);
      const name = `ssh_host_key_${algorithm}_public`;
      return key ? Object.entries({ [name]: key, [`${name}_keytype`]: type }) : [];
    });
    return Object.fromEntries(entries);
  },
};

export const loadavg: Collector = {
  files: '/proc/loadavg',
  facts({ file }) {
    const [one, five, fifteen] = file('/proc/loadavg').split(' ').map(Number);
    return fifteen === undefined ? {} : { loadavg: { '1m': one, '5m': five, '15m': fifteen } };
  },
};

export const iscsi: Collector = {
  files: '/etc/iscsi/initiatorname.iscsi',
  facts: ({ file }) => ({ iscsi_iqn: assignments(file('/etc/iscsi/initiatorname.iscsi')).InitiatorName ?? '' }),
};
