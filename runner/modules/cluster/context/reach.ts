import type { Machine, Reach } from '../../../cluster/machine.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import type { TaskContext } from '../../module.ts';
import { shellMachine } from './shell-machine.ts';

export function reachFrom({ play }: TaskContext, { distribution, timeoutSeconds }: ClusterSettings): Reach {
  const machines = new Map<string, Machine>();
  return (host) => {
    const machine = machines.get(host) ?? shellMachine(play, host, distribution, timeoutSeconds);
    machines.set(host, machine);
    return machine;
  };
}
