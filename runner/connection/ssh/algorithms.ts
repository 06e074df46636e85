import type { Algorithms } from 'ssh2';
import { UnreachableError } from '../../source/errors.ts';
import type { HostKeys } from './host-keys.ts';
import type { Settings } from './settings.ts';

/** What ssh2 can do, fastest first. Group exchange is left out: it blocks the event loop for over a second. */
const SUPPORTED = {
  KexAlgorithms: [
    'curve25519-sha256',
    'curve25519-sha256@libssh.org',
    ...['256', '384', '521'].map((bits) => `ecdh-sha2-nistp${bits}`),
    ...['14-sha256', '16-sha512', '18-sha512', '14-sha1'].map((group) => `diffie-hellman-group${group}`),
  ],
  HostKeyAlgorithms: [
    'ssh-ed25519',
    ...['256', '384', '521'].map((bits) => `ecdsa-sha2-nistp${bits}`),
    'rsa-sha2-512',
    'rsa-sha2-256',
    'ssh-rsa',
  ],
  Ciphers: [
    'aes128-gcm@openssh.com',
    'aes256-gcm@openssh.com',
    ...['128', '192', '256'].map((bits) => `aes${bits}-ctr`),
    'chacha20-poly1305@openssh.com',
  ],
  MACs: ['hmac-sha2-256', 'hmac-sha2-512', 'hmac-sha1'].flatMap((mac) => [`${mac}-etm@openssh.com`, mac]),
};

/** Only what ssh_config allows is offered. */
export function chooseAlgorithms(label: string, settings: Settings, hostKeys: HostKeys): Algorithms {
  const allowed = (option: keyof typeof SUPPORTED) => {
    const common = SUPPORTED[option].filter((name) => settings.list(option).includes(name));
    if (common.length > 0) return common;
    throw new UnreachableError(`Baton supports none of the ${option} that ssh_config allows for ${label}.`, {
      remedy: `Allow one of: ${SUPPORTED[option].join(', ')}.`,
    });
  };
  return {
    kex: allowed('KexAlgorithms'),
    serverHostKey: hostKeys.order(allowed('HostKeyAlgorithms')),
    cipher: allowed('Ciphers'),
    hmac: allowed('MACs'),
  } as Algorithms;
}
