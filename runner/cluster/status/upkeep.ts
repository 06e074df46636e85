import { isDeepStrictEqual } from 'node:util';
import { parseConfig } from '../files/config.ts';
import { isOlder } from '../guards/versions.ts';
import type { HostView } from '../model.ts';
import { versionOf } from '../release.ts';
import type { Certificate } from '../remote/certificates.ts';
import { isRunning, namesOf } from '../view.ts';
import type { Evidence, Finding } from './model.ts';
import { isToStay, listed, notice, problem } from './remedies.ts';

/* What works today and wants attention. */

const DAY = 86_400_000;
/** Every release renews a certificate at a start that is this close to its end. */
const RENEWAL_DAYS = 90;

export const daysUntil = (time: number, now: number) => Math.floor((time - now) / DAY);

export const firstToExpire = (certificates: readonly Certificate[] = []): Certificate | undefined =>
  certificates.toSorted((a, b) => a.expires - b.expires)[0];

export function upkeepFindings(evidence: Evidence): (Finding | undefined)[] {
  const members = evidence.view.hosts.filter((host) => host.state === 'member' && isToStay(host));
  const version = versionOf(evidence.view);
  return [
    heldLock(evidence),
    ...members.map((host) => expiry(host, false, evidence)),
    // Every host has a copy of the same authorities.
    members.map((host) => expiry(host, true, evidence)).find(Boolean),
    ...members.map((host) => oddVersion(host, version, evidence)),
    ...drifts(members, evidence),
  ];
}

function heldLock({ inspections }: Evidence): Finding | undefined {
  const holder = [...inspections.values()].find(({ lockHolder }) => lockHolder)?.lockHolder;
  if (!holder) return undefined;
  return notice(
    'locked',
    [],
    `A run is changing this cluster, so what is wrong may be its work in progress: ${holder}.`,
    {
      remedy: 'Wait until it ends. The lock of a run that has died is free within 30 s.',
    },
  );
}

function expiry(host: HostView, authority: boolean, evidence: Evidence): Finding | undefined {
  const certificates = evidence.inspections.get(host.name)?.certificates;
  const first = firstToExpire(certificates?.filter((each) => each.authority === authority));
  const days = first ? daysUntil(first.expires, evidence.now) : RENEWAL_DAYS;
  if (!first || days >= RENEWAL_DAYS) return undefined;
  const date = new Date(first.expires).toISOString().slice(0, 10);
  const when = days < 0 ? `expired on ${date}` : `expires in ${days} day(s), on ${date}`;
  const remedy = authority
    ? {
        remedy: `No restart renews a CA: see "${evidence.settings.distribution.program} certificate rotate-ca --help".`,
      }
    : { remedy: 'To renew it:', command: evidence.commands.shipped('rotate-certs') };
  const cause = `A ${authority ? 'CA ' : ''}certificate on ${host.name} ${when}: ${first.path}`;
  return (days < 0 ? problem : notice)('certificate', [host], cause, remedy);
}

function oddVersion(host: HostView, version: string | undefined, evidence: Evidence): Finding | undefined {
  const own = host.facts?.binary.version;
  if (!own || !version || own === version) return undefined;
  const cause = `${host.name} has ${own}, and the oldest server ${version}.`;
  // Nothing is ever downgraded.
  const newest = isOlder(version, own) ? own : version;
  const command = evidence.commands.shipped('site', undefined, { k3s_release_version: newest });
  return notice('versions', [host], cause, {
    remedy: 'To finish the upgrade, run your own playbook again, or:',
    command,
  });
}

/** Names keys and never their values, which may be secrets. */
export function driftOf({ name, state, facts }: HostView, { files }: Evidence) {
  const wanted = files.get(name);
  if (state !== 'member' || !facts?.role || facts.foreign || !wanted) return undefined;
  if (facts.files.config !== wanted.config || facts.files.unit !== wanted.unit) {
    const [has, wants] = [parseConfig(facts.files.config ?? '', name), parseConfig(wanted.config, name)];
    const keys = Object.keys({ ...has, ...wants }).filter((key) => !isDeepStrictEqual(has[key], wants[key]));
    const what = keys.sort().join(', ') || (facts.files.unit === wanted.unit ? 'its layout' : 'the unit');
    return {
      cause: `The config differs from the inventory's, in ${what}`,
      remedy:
        'If a playbook of your own sets that, all may be well: status cannot see its variables, so run that playbook and not this. Otherwise, to write the config and restart:',
    };
  }
  if (!facts.service.outdated || !isRunning(facts.service)) return undefined;
  return {
    cause: 'The binary, the unit or the config has changed since the service started',
    remedy: 'To restart it:',
  };
}

/** One change in the inventory reaches many hosts, and is told once. */
function drifts(members: readonly HostView[], evidence: Evidence): Finding[] {
  const groups = new Map<string, { hosts: HostView[]; remedy: string }>();
  for (const host of members) {
    const drift = driftOf(host, evidence);
    if (!drift) continue;
    const group = groups.get(drift.cause) ?? { hosts: [], remedy: drift.remedy };
    group.hosts.push(host);
    groups.set(drift.cause, group);
  }
  return Array.from(groups, ([cause, { hosts, remedy }]) => {
    const command = evidence.commands.shipped('site', namesOf(hosts));
    return notice('drift', hosts, `${cause}, on ${listed(hosts)}.`, { remedy, command });
  });
}
