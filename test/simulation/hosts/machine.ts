import type { Machine, ServiceVerb } from '../../../runner/cluster/machine.ts';
import { TaskError } from '../../../runner/source/errors.ts';
import * as controller from '../harness/controller-disk.ts';
import { addressInUrl, writeFile } from '../model/config.ts';
import { hasQuorum, reset } from '../model/etcd.ts';
import { connects, serverAt } from '../model/network.ts';
import { restore, snapshotOf } from '../model/snapshots.ts';
import { start, stop } from '../model/systemd.ts';
import { type Cluster, clockOf, type Host, has, PATHS } from '../model/world.ts';
import { etcdClient } from './etcd-client.ts';
import { factsOf, fitnessOf, hashOf, listeningOn, serviceState, versionReported } from './facts.ts';
import { kubectl } from './kubectl.ts';
import type { Link } from './link.ts';

const LOCK_GOES_STALE_AFTER = 30_000;

function failure(message: string): never {
  throw new TaskError(message);
}

const without = ({ files }: Host, path: string) =>
  Object.fromEntries(Object.entries(files).filter(([each]) => each !== path));

function notModelled(): never {
  throw new Error('The model has no certificates, and no reboots by Baton.');
}

export function modelMachine(link: Link): Machine {
  const { world, host, read, write } = link;
  const kubernetes = kubectl(link);
  const etcd = etcdClient(link);
  const holder = () =>
    host.lock && world.now - host.lock.renewedAt < LOCK_GOES_STALE_AFTER ? host.lock.owner : undefined;

  async function systemctl(verb: ServiceVerb): Promise<void> {
    if (!(await read(() => host.files[PATHS.unit]))) {
      return verb === 'disable' || verb === 'stop' ? undefined : failure('Unit k3s.service not found.');
    }
    await write({ verb }, () => {
      if (verb === 'enable' || verb === 'disable') host.enabled = verb === 'enable';
      if (verb === 'stop' || verb === 'restart') stop(host);
      if (verb === 'start' || verb === 'restart') start(world, host);
    });
  }

  return {
    facts: (_, earlier) => read(() => factsOf(world, host, earlier)),
    fitness: () => read(() => fitnessOf(host)),
    tryPorts: (endpoints) =>
      read(() =>
        endpoints.map(({ address, port }) => {
          const target = world.hosts.find((other) => other.address === address && connects(host, other));
          if (!target || (port === 2380 && has(target, 'peer port blocked'))) return 'blocked';
          const unused = port !== 6443 && target.data.sqlite;
          return listeningOn(target).includes(port) && !unused ? 'open' : 'closed';
        }),
      ),
    service: () =>
      read(() => ({
        state: serviceState(host),
        crashed: host.supervised && !host.process,
        now: clockOf(world, host) / 1000,
        startedAt: (host.stamp?.at ?? 0) / 1000,
      })),
    log: (since) => read(() => host.log.flatMap(({ at, line }) => (at >= since * 1000 ? line : [])).join('\n')),
    caAt: (url) =>
      read(() => {
        const own = addressInUrl(url) === host.address && host.process?.notified ? host : undefined;
        const ca = (own ?? serverAt(world, host, addressInUrl(url)))?.data.serverCa;
        return ca ? hashOf(ca) : failure(`Could not reach ${url}: curl: (7) Failed to connect`);
      }),
    versionOf: () => read(() => versionReported(host, host.staged)),
    kubeconfig: () =>
      read(() => {
        const authority = btoa(
          host.data.serverCa ?? failure('cat: /etc/rancher/k3s/k3s.yaml: No such file or directory'),
        );
        return `clusters:\n- cluster:\n    certificate-authority-data: ${authority}\n    server: https://127.0.0.1:6443\n`;
      }),
    etcd: (_, endpoint) => (endpoint ? etcdClient(link, endpoint) : etcd),
    kubernetes: () => kubernetes,

    lockHolder: () => read(holder),
    lock: (owner) =>
      read(() => {
        const heldBy = holder();
        if (heldBy) return { heldBy };
        const lock = { owner, renewedAt: world.now };
        const release = () => {
          if (host.lock === lock) host.lock = undefined;
        };
        host.lock = lock;
        link.onEnd(release);
        const renew = () => {
          if (host.lock !== lock || !holder()) return false;
          lock.renewedAt = world.now;
          return true;
        };
        return { renew: () => read(renew).catch(() => false), release: () => read(release) };
      }),

    writeFile: (path, text) =>
      write({ verb: 'write', subject: path }, () => {
        writeFile(host, path, text);
        if (path === PATHS.join) host.tampered = false;
      }),
    removeFile: (path) =>
      write({ verb: 'delete', subject: path }, () => {
        host.files = without(host, path);
      }),
    moveFile: () =>
      write({ verb: 'swap binary' }, () => void Object.assign(host, { binary: host.staged, staged: undefined })),
    rotateCertificates: notModelled,
    reboot: notModelled,
    async exportDatastore(_, to) {
      const snapshot = await read(() =>
        hasQuorum(world, host)
          ? snapshotOf(host.process?.cluster as Cluster, host.process?.version)
          : failure('Could not save a snapshot'),
      );
      await controller.writeFile(to.datastore, JSON.stringify(snapshot));
      return false;
    },
    async importDatastore(_, { files }) {
      const snapshot = JSON.parse(await controller.readFile(files.datastore));
      await read(() => host.process && failure('Could not restore the snapshot: bind: address already in use'));
      let trouble: string | undefined;
      await write({ verb: 'restore', subject: snapshot.canary }, () => {
        trouble = restore(world, host, snapshot);
      });
      if (trouble) failure(`Could not restore the snapshot: ${trouble}`);
    },
    linkTools: () =>
      write({ verb: 'link' }, () => {
        host.linked = true;
      }),
    systemctl,
    async saveSnapshot() {
      await read(() => hasQuorum(world, host) || failure('Could not save a snapshot: etcd has no leader'));
      await write({ verb: 'snapshot' }, () => void host.snapshots++);
    },
    setDatastoreAside: (_, how) =>
      write({ verb: `${how} aside` }, () => {
        if (how === 'move') Object.assign(host.data, { wal: undefined, sqlite: undefined });
      }),
    async resetEtcd() {
      await read(() => {
        if (host.process) failure('Could not reset etcd: bind: address already in use');
        if (host.data.resetFlag)
          failure(
            'Could not reset etcd: cluster-reset was successfully performed, please remove the cluster-reset flag',
          );
      });
      await write({ verb: 'reset' }, () => reset(world, host));
    },
    endPods: () => write({ verb: 'end pods' }, () => (host.files[PATHS.unit] ? undefined : stop(host))),
    removePodNetwork: () => write({ verb: 'remove pod network' }, () => {}),
    eraseData: (_, purge) =>
      write(
        { verb: 'erase data' },
        () =>
          void Object.assign(host, {
            data: {},
            files: without(host, PATHS.kubeVip),
            served: undefined,
            snapshots: purge ? 0 : host.snapshots,
          }),
      ),
    eraseInstallation: () =>
      write(
        { verb: 'erase installation' },
        () =>
          void Object.assign(host, {
            files: {},
            binary: undefined,
            staged: undefined,
            linked: false,
            stamp: undefined,
          }),
      ),
  };
}
