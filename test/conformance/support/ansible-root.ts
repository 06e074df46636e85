import { join } from 'node:path';
import { imageTree, packageLayer } from '../../lab/support/prepare.ts';

const CONTROLLER = [
  ...['ansible-core', 'ansible', 'ansible-mitogen', 'openssh-client', 'git', 'rsync', 'sshpass'],
  ...['python3-jmespath', 'python3-netaddr', 'python3-passlib'],
];
/** What Ansible needs on a host, and Baton's hosts lack. */
export const PYTHON = ['python3', 'python3-apt', 'python3-debian'];

export const fetchAnsible = () => packageLayer(CONTROLLER);

/** The command that runs one of Ansible's. It reaches the hosts of the lab whose ~/.ssh it is given, or else nothing. */
export function inAnsibleRoot(command: string[], sshFolder?: string): string[] {
  const namespaces = ['--mount', '--pid', '--fork', '--kill-child', ...(sshFolder ? [] : ['--net'])];
  const script = join(import.meta.dirname, 'ansible-root.sh');
  return ['unshare', ...namespaces, 'sh', script, `${fetchAnsible()}:${imageTree()}`, sshFolder ?? '', ...command];
}
