import ipaddr from 'ipaddr.js';
import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import { runStep } from '../steps.ts';

export interface Draining {
  host: string;
  port?: number;
  exclude_hosts: string[];
  active_connection_states: string[];
}

/** In the order of the kernel's numbers, from 1. */
const STATES = 'ESTABLISHED SYN_SENT SYN_RECV FIN_WAIT1 FIN_WAIT2 TIME_WAIT CLOSE CLOSE_WAIT LAST_ACK'.split(' ');
const SOCKET = /^ *\d+: ([\dA-F]+):([\dA-F]{4}) ([\dA-F]+):[\dA-F]{4} ([\dA-F]{2}) /gm;

const canonical = (address: string) => ipaddr.process(address).toString();

/** The kernel prints an address in words of four bytes, each as a little-endian machine reads it. */
const addressIn = (hex: string) => canonical(ipaddr.fromByteArray([...Buffer.from(hex, 'hex').swap32()]).toString());

async function addressesOf(shell: Shell, name: string): Promise<string[]> {
  if (ipaddr.isValid(name)) return [canonical(name)];
  const { stdout } = await shell.run({ script: sh`getent ahosts ${name}` });
  const addresses = stdout.toString().match(/^\S+/gm);
  if (!addresses) throw new TaskError(`The host cannot resolve ${name}.`);
  return addresses.map(canonical);
}

/** How many connections to the port are still active. */
export async function countConnections(
  shell: Shell,
  { host, port, exclude_hosts, active_connection_states }: Draining,
) {
  const script = sh`cat /proc/net/tcp && { [ ! -e /proc/net/tcp6 ] || cat /proc/net/tcp6; }`;
  const [table, own = [], ...others] = await Promise.all([
    runStep(shell, { summary: 'list the connections', script }),
    ...[host, ...exclude_hosts].map((name) => addressesOf(shell, name)),
  ]);
  const isAny = own.includes('0.0.0.0') || own.includes('::');
  return [...table.toString().matchAll(SOCKET)].filter(
    ([, local = '', localPort = '', peer = '', state = '']) =>
      Number.parseInt(localPort, 16) === port &&
      active_connection_states.includes(STATES[Number.parseInt(state, 16) - 1] ?? '') &&
      (isAny || own.includes(addressIn(local))) &&
      !others.flat().includes(addressIn(peer)),
  ).length;
}
