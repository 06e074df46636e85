import type { Distribution } from './table.ts';

/** Where a host keeps everything but its data. */
export function setupPaths({ program, configDir }: Distribution) {
  return {
    unit: `/etc/systemd/system/${program}.service`,
    config: `${configDir}/config.yaml`,
    dropIns: `${configDir}/config.yaml.d`,
    // The last drop-in by name wins.
    join: `${configDir}/config.yaml.d/zz-baton-join.yaml`,
    // Outside the data folder: a server that has lost its data and has no token would start a cluster of its own.
    token: `${configDir}/cluster-token`,
    kubeconfig: `${configDir}/${program}.yaml`,
    stamp: `/run/baton-${program}.started`,
  };
}

/** The files whose hashes the unit writes to the stamp at each start, in order. */
export function stampedFiles(distribution: Distribution, binary: string): string[] {
  const { unit, config } = setupPaths(distribution);
  return [binary, unit, config];
}

export function dataPaths(dataDir: string) {
  const server = `${dataDir}/server`;
  return {
    serverCa: `${server}/tls/server-ca.crt`,
    token: `${server}/token`,
    etcdTls: `${server}/tls/etcd`,
    database: `${server}/db`,
    etcd: `${server}/db/etcd`,
    wal: `${server}/db/etcd/member/wal`,
    memberName: `${server}/db/etcd/name`,
    tombstone: `${server}/db/etcd/tombstone`,
    sqlite: `${server}/db/state.db`,
    resetFlag: `${server}/db/reset-flag`,
    setAside: `${server}/db/set-aside`,
    snapshots: `${server}/db/snapshots`,
    snapshotTokens: `${server}/db/snapshots.tokens`,
    agentCa: `${dataDir}/agent/server-ca.crt`,
    kubeletCertificate: `${dataDir}/agent/client-kubelet.crt`,
    images: `${dataDir}/agent/images`,
    containerdTemplates: ['config.toml.tmpl', 'config-v3.toml.tmpl'].map(
      (name) => `${dataDir}/agent/etc/containerd/${name}`,
    ),
    volumes: `${dataDir}/storage`,
  };
}

/** The names under which the binary also answers. */
export const TOOL_LINKS = ['kubectl', 'crictl', 'ctr'];
