import type { Cluster, Host, Member, Node, World } from '../model/world.ts';

/** One thing that Baton does to a host, or through it to the cluster. */
export interface Write {
  host: Host;
  verb:
    | 'write'
    | 'delete'
    | 'link'
    | 'install binary'
    | 'swap binary'
    | 'enable'
    | 'disable'
    | 'start'
    | 'restart'
    | 'stop'
    | 'snapshot'
    | 'move aside'
    | 'copy aside'
    | 'reset'
    | 'restore'
    | 'end pods'
    | 'remove pod network'
    | 'erase data'
    | 'erase installation'
    | 'move leader'
    | 'remove member'
    | 'cordon'
    | 'uncordon'
    | 'relabel'
    | 'drain'
    | 'delete node'
    | 'delete password'
    | 'release locks';
  /** A path, or the name of a member or a Node. */
  subject?: string;
  cluster?: Cluster;
  member?: Member;
  node?: Node;
}

/** One run's way to one host. Both calls reject if the host cannot be reached, or the run has been killed. */
export interface Link {
  world: World;
  host: Host;
  read<T>(answer: () => T): Promise<T>;
  write(write: Omit<Write, 'host'>, effect: () => void): Promise<void>;
  /** A lock goes with the shell that took it. */
  onEnd(cleanUp: () => void): void;
}
