import type { Position } from '../source/errors.ts';
import { UnsupportedError } from '../template/index.ts';
import { withoutCollection } from './module-names.ts';

const SSH_PLUGINS = ['ssh', 'smart', 'paramiko', 'paramiko_ssh', 'mitogen_ssh'];

/** Returns the transport that stands for one of Ansible's connection plugins. */
export function checkConnection(plugin: string, position: Position | undefined): 'ssh' | 'local' {
  const name = withoutCollection(plugin);
  if (name === 'local') return 'local';
  if (SSH_PLUGINS.includes(name)) return 'ssh';
  throw new UnsupportedError(`Baton does not support the connection "${name}".`, {
    position,
    remedy: 'Use ssh or local, or leave those hosts out with --limit.',
  });
}

export function checkBecomeMethod(method: string, position: Position | undefined): void {
  if (withoutCollection(method) === 'sudo') return;
  throw new UnsupportedError(`Baton does not support the become method "${method}".`, {
    position,
    remedy: 'Use sudo, or log in as the user that the tasks need.',
  });
}
