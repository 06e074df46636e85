import { dirname } from 'node:path/posix';
import type { Distribution } from './table.ts';

export const ADOPTED_CONFIG = 'baton-adopted.yaml';
export const ADOPTED_ENVIRONMENT = 'baton-adopted.env';
export const SERVICE_ENVIRONMENT = 'baton-service.env';
export const KUBE_VIP_MANIFEST = 'baton-kube-vip.yaml';
export const REGISTRIES = 'registries.yaml';

/** Where a host keeps everything but its data. An adopted unit keeps its name. */
export function setupPaths({ program, configDir, moved }: Distribution, unitName = program) {
  const config = moved?.config ?? `${configDir}/config.yaml`;
  return {
    unit: `${moved?.units ?? '/etc/systemd/system'}/${unitName}.service`,
    config,
    dropIns: `${config}.d`,
    // The last drop-in by name wins.
    join: `${config}.d/zz-baton-join.yaml`,
    // Outside the data folder: a server that has lost its data and has no token would start a cluster of its own.
    token: moved?.token ?? `${dirname(config)}/cluster-token`,
    agentToken: `${configDir}/agent-token`,
    /** The extra files that Baton has written, so that it removes no others. */
    fileList: `${configDir}/baton-files`,
    kubeconfig: `${configDir}/${program}.yaml`,
    stamp: `/run/baton-${program}.started`,
  };
}

export const initScript = (unitName: string) => `/etc/init.d/${unitName}`;

/** Where a new binary waits for the restart of its host. */
export const stagedPath = (binary: string) => `${binary}.next`;

export function dataPaths(dataDir: string) {
  const server = `${dataDir}/server`;
  return {
    server,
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
    /** Where a backup's parts lie while they are copied. */
    transfer: `${server}/db/baton-transfer`,
    setAside: `${server}/db/set-aside`,
    snapshots: `${server}/db/snapshots`,
    snapshotTokens: `${server}/db/snapshots.tokens`,
    manifests: `${server}/manifests`,
    podManifests: `${dataDir}/agent/pod-manifests`,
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
