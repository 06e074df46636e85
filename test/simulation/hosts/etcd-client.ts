import { EtcdRefusal } from '../../../runner/cluster/errors.ts';
import type { Etcd } from '../../../runner/cluster/machine.ts';
import { TaskError } from '../../../runner/source/errors.ts';
import { addressInUrl } from '../model/config.ts';
import { hasQuorum, refusalToRemove, removeMember, runsEtcd } from '../model/etcd.ts';
import { connects } from '../model/network.ts';
import { etcdIn } from '../model/releases.ts';
import { stop } from '../model/systemd.ts';
import { type Host, has, type Wal } from '../model/world.ts';
import type { Link } from './link.ts';

const refusal = (reason: string) => new EtcdRefusal(`etcd answered with "etcdserver: ${reason}".`);

export function etcdClient({ world, host, read, write }: Link, endpoint?: string): Etcd {
  function answering(): { server: Host; wal: Wal } {
    const server = endpoint ? world.hosts.find(({ address }) => address === addressInUrl(endpoint)) : host;
    const wal = server?.data.wal;
    const trusted = server && connects(host, server) && server.data.serverCa === host.data.serverCa;
    // One that has been restarted without a quorum takes the connection and never answers.
    const serves =
      server && runsEtcd(server) && (server.process?.notified || wal?.member.learner || hasQuorum(world, server));
    if (!wal || !trusted || !serves || has(host, 'old curl'))
      throw new TaskError('etcd did not answer: curl: (28) timed out');
    return { server, wal };
  }

  function voting() {
    const { server, wal } = answering();
    if (wal.member.learner) throw refusal('rpc not supported for learner');
    if (!hasQuorum(world, server)) throw new TaskError('etcd answered with "etcdserver: request timed out".');
    return { server, wal, cluster: wal.cluster };
  }

  return {
    status: () =>
      read(() => {
        const { server, wal } = answering();
        return {
          leaderId: hasQuorum(world, server) ? wal.cluster.leader?.id : undefined,
          index: wal.index,
          version: etcdIn(server.process?.version),
        };
      }),
    members: () =>
      read(() => {
        const { server, wal } = answering();
        if (wal.member.learner) throw refusal('rpc not supported for learner');
        return (hasQuorum(world, server) ? wal.cluster.members : wal.members).map(({ id, name, address, learner }) => {
          return { id, name, address, learner, clientUrl: name ? `https://${address}:2379` : undefined };
        });
      }),
    proveQuorum: () => read(() => void voting()),
    proveWritable: () =>
      read(() => {
        if (!voting().cluster.leader) throw refusal('no leader');
      }),

    async moveLeader(id) {
      const { wal, cluster } = await read(voting);
      if (cluster.leader !== wal.member) throw refusal('not leader');
      const heir = world.hosts.find(
        (other) => other.data.wal?.cluster === cluster && other.data.wal?.member.id === id && hasQuorum(world, other),
      );
      const member = heir?.data.wal?.member;
      if (!member) throw refusal('bad leader transferee');
      await write({ verb: 'move leader', subject: member.name, cluster }, () => {
        cluster.leader = member;
      });
    },

    async removeMember(id, thenStop) {
      const { server, cluster } = await read(voting);
      const member = cluster.members.find((each) => each.id === id);
      const reason = refusalToRemove(world, server, cluster, member);
      if (reason || !member) throw refusal(String(reason));
      await write(
        { verb: 'remove member', subject: member.name || `the learner at ${member.address}`, cluster, member },
        () => {
          removeMember(world, cluster, member);
          if (!thenStop) return;
          host.data.tombstone = true;
          stop(host);
        },
      );
    },
  };
}
