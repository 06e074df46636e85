import { wantedConfig } from '../files/config.ts';
import { changesTo } from '../files/extras.ts';
import { wantsOtherBinary } from '../guards/versions.ts';
import { relabellingOf } from '../labels.ts';
import type { HostView } from '../model.ts';
import { isServer, isSilent, lacksNode } from '../view.ts';
import type { Request } from './request.ts';

/* What a member that stays is due for. Only `converge` reconfigures: the other playbooks may lack the user's variables. */

export function needsUpgrade(host: HostView, { operation }: Request): boolean {
  return operation === 'converge' && host.facts !== undefined && wantsOtherBinary(host);
}

export function needsFiles(host: HostView, request: Request): boolean {
  const { facts, name } = host;
  const wanted = request.files.get(name);
  if (request.operation !== 'converge' || !wanted || !facts) return false;
  const { missing, list } = changesTo(facts, wanted, request.settings.distribution);
  const differs = facts.files.unit !== wanted.unit || facts.files.config !== wanted.config;
  return differs || missing.length > 0 || list !== undefined || needsUpgrade(host, request);
}

function isForced(host: HostView, { operation, newApi }: Request): boolean {
  if (!host.settings.inLimit) return false;
  // After a restore an agent holds on to objects that no longer exist, and it learns of new servers only from old ones.
  if ((operation === 'restore' || newApi) && !isServer(host)) return true;
  return (
    operation === 'rotate_certs' ||
    operation === 'reboot' ||
    (operation === 'converge' && host.settings.state === 'restarted')
  );
}

export function needsRestart(host: HostView, request: Request): boolean {
  const { facts, name } = host;
  const wanted = request.files.get(name);
  if (isForced(host, request)) return true;
  if (request.operation !== 'converge' || !wanted || !facts) return false;
  if (facts.certificatesDue) return true;
  // The unit lists the files that k3s reads at its start, so dropping one of them changes the unit.
  const differs = facts.files.unit !== wanted.unit || facts.files.config !== wanted.config;
  const { missing } = changesTo(facts, wanted, request.settings.distribution);
  return differs || facts.service.outdated || missing.some(({ restarts }) => restarts) || needsUpgrade(host, request);
}

export function relabellingFor({ node, facts, settings, role }: HostView, { operation }: Request) {
  if (operation !== 'converge' || !facts) return undefined;
  return relabellingOf(node, facts.config, { ...wantedConfig(settings, role), ...facts.userDropIns });
}

export const drainsFirst = (host: HostView, request: Request) =>
  host.healthy && needsRestart(host, request) && (request.operation === 'reboot' || host.settings.drain);

/** Anything at all, down to a service that is stopped or a removal that was given up. */
export function needsUpkeep(host: HostView, request: Request): boolean {
  const { healthy, facts, node, settings } = host;
  const leftHalfWay =
    !healthy ||
    isSilent(host) ||
    lacksNode(host) ||
    facts?.service.enabled !== settings.startOnBoot ||
    node?.cordonedByBaton === true;
  return (
    leftHalfWay ||
    needsRestart(host, request) ||
    needsFiles(host, request) ||
    relabellingFor(host, request) !== undefined
  );
}
