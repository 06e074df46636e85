import { eventually } from './cluster.ts';
import type { LabHost } from './hosts.ts';

/**
 * Runs an etcd with no TLS on a `kubernetes: true` host, as the unit `external-etcd`, and returns its URL for
 * `datastore-endpoint`. It takes ports 2379 and 2380, and comes back after a reboot.
 */
export async function startExternalEtcd(host: LabHost): Promise<string> {
  const url = `http://${host.address}:2379`;
  const unit = `[Service]
ExecStart=/opt/stand-in/bin/etcd --data-dir /var/lib/external-etcd --listen-client-urls ${url} --advertise-client-urls ${url}

[Install]
WantedBy=multi-user.target
`;
  await host.sh('cat >/etc/systemd/system/external-etcd.service && systemctl enable --now external-etcd', {
    stdin: unit,
  });
  await eventually(`etcd at ${url}`, () => host.sh(`curl -fsS --max-time 5 ${url}/health`), 60);
  return url;
}
