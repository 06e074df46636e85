import type { LabHost } from './hosts.ts';
import { unpackOn } from './packages.ts';

export const POSTGRES_PASSWORD = 'elephants-never-forget';

/** Runs PostgreSQL with no TLS on a host, as the unit `postgres`, and returns its URL for `datastore-endpoint`. */
export async function startPostgres(host: LabHost): Promise<string> {
  await unpackOn(host, 'postgres');
  await host.sh(
    `set -e
    bin=$(echo /usr/lib/postgresql/*/bin) data=/var/lib/postgres
    install -d -o ops "$data"
    cat >/tmp/password
    runuser -u ops -- "$bin/initdb" -D "$data" -U k3s --pwfile /tmp/password -A scram-sha-256 -E UTF8 --no-sync
    echo 'host all all samenet scram-sha-256' >>"$data/pg_hba.conf"
    systemd-run --unit postgres --uid ops -p Type=notify "$bin/postgres" -D "$data" -h ${host.address} -k /tmp -c jit=off`,
    { stdin: POSTGRES_PASSWORD },
  );
  return `postgres://k3s:${POSTGRES_PASSWORD}@${host.address}:5432/postgres?sslmode=disable`;
}
