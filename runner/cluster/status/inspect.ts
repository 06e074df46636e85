import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { orNothing } from '../errors.ts';
import type { Machine } from '../machine.ts';
import type { HostFacts, HostView } from '../model.ts';
import { type Certificate, certificateIn } from '../remote/certificates.ts';
import { CurlEtcd } from '../remote/etcd.ts';
import { eitherLoopback } from '../remote/loopback.ts';
import { fileSection, readSections, section } from '../remote/sections.ts';
import { isRunning, isServer } from '../view.ts';
import type { EtcdDetails, Inspection } from './model.ts';

const METRICS = 'http://localhost:2381/metrics';
const LOG_SECONDS = 120;
/** In a crash loop, the attempt before the latest one says why it ended. */
const BEFORE_START_SECONDS = 15;

/** Reads, and never writes. A host that stops answering half-way gives what it gave. */
export async function inspect(shell: Shell, machine: Machine, host: HostView): Promise<Inspection> {
  const { facts, state } = host;
  if (!facts) return { certificates: [] };
  const troubled = facts.service.state !== 'inactive' && !host.healthy && state !== 'removed';
  const [certificates = [], etcd, lockHolder, log] = await Promise.all([
    state === 'member' ? orNothing(readCertificates(shell, facts)) : [],
    state === 'member' && facts.data.wal && isRunning(facts.service)
      ? orNothing(readEtcd(shell, facts, host.health?.index !== undefined))
      : undefined,
    isServer(host) ? orNothing(machine.lockHolder()) : undefined,
    troubled ? orNothing(recentLog(machine)) : undefined,
  ]);
  return { certificates, etcd, lockHolder, log };
}

/** An older complaint would be taken for the cause. */
async function recentLog(machine: Machine): Promise<string> {
  const { now, startedAt } = await machine.service();
  return machine.log(Math.floor(Math.max(now - LOG_SECONDS, startedAt - BEFORE_START_SECONDS)));
}

async function readCertificates(shell: Shell, { dataDir }: HostFacts): Promise<Certificate[]> {
  const files = await readSections(shell, [
    sh`for file in ${dataDir}/server/tls/*.crt ${dataDir}/server/tls/etcd/*.crt ${dataDir}/agent/*.crt; do
      ${fileSection(sh`"$file"`, sh`"$file"`)}
    done`,
  ]);
  return [...files].flatMap(([path, text]) => certificateIn(path, text) ?? []);
}

/** A member that was restarted without a quorum answers no gRPC call, but still serves its metrics. */
async function readEtcd(shell: Shell, { dataDir }: HostFacts, answers: boolean): Promise<EtcdDetails | undefined> {
  if (answers) {
    const { version, leader, errors } = await new CurlEtcd(shell, dataDir, sh`:`).details();
    return { version, hasLeader: leader !== '0', alarms: alarmsIn(errors) };
  }
  const script = sh`curl -q -s --noproxy '*' --max-time 2 ${eitherLoopback(2381)} ${METRICS} | grep -E '^etcd_server_(has_leader|version)'`;
  return detailsInMetrics((await readSections(shell, [section('metrics', script)])).get('metrics') ?? '');
}

/** A member's status lists the alarms among its errors. Asking for them directly would take a quorum. */
export const alarmsIn = (errors: readonly string[]): EtcdDetails['alarms'] =>
  errors.flatMap((error) => {
    const [, memberId, alarm] = /memberID:\s*(\d+)\s+alarm:\s*(\w+)/.exec(error) ?? [];
    return memberId && alarm ? { memberId, alarm } : [];
  });

export function detailsInMetrics(metrics: string): EtcdDetails | undefined {
  const hasLeader = /^etcd_server_has_leader (\d)/m.exec(metrics)?.[1];
  if (hasLeader === undefined) return undefined;
  return { version: /server_version="([^"]+)"/.exec(metrics)?.[1], hasLeader: hasLeader === '1', alarms: [] };
}
