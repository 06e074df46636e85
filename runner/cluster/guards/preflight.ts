import type { ClusterView, HostView, Refusal } from '../model.ts';
import { departing, type Intent, type Request, usesEtcd } from '../plan/request.ts';
import { needsFiles, needsRestart, needsUpgrade } from '../plan/upkeep.ts';
import type { Plan } from '../plan/verdict.ts';
import { guardArchitecture } from '../release.ts';
import { belongs, isServer, isSilent, namesOf } from '../view.ts';
import { configAtStart, guardAgreement, guardFixedSettings, guardKeys, guardSameNode } from './config.ts';
import {
  guardAddress,
  guardCgroups,
  guardClock,
  guardDisk,
  guardFreePorts,
  guardPaths,
  guardTools,
} from './fitness.ts';
import { guardSplitConfig } from './split-roles.ts';
import { serversVersionAfter, targetVersion, versionFindings } from './versions.ts';

type Findings = (Refusal | undefined)[];

/** Everything that would make a start fail, found before the first write and all at once. */
export function preflight(view: ClusterView, intent: Intent, request: Request, plan: Plan): Findings {
  const { joining, keeping } = intent;
  const staying = view.hosts.filter((host) => belongs(host) && !departing(intent).includes(host));
  const rewritten = keeping.filter((host) => needsFiles(host, request));
  const starting = [
    ...plan.start,
    ...keeping.filter((host) => needsRestart(host, request) || !host.healthy || isSilent(host)),
  ];
  const configured = [...joining, ...rewritten];
  const servers = [...staying.filter((host) => isServer(host) && host.facts), ...joining.filter(isToBeServer)];
  const configs = new Map(servers.map((host) => [host.name, configAtStart(host, configured.includes(host))]));
  const disagreements = configured.some(isToBeServer) ? guardAgreement(configs) : [];
  const converged = request.operation === 'converge' ? keeping : [];
  const upgraded = keeping.filter((host) => needsUpgrade(host, request));
  const serversVersion = serversVersionAfter(view, upgraded);
  return [
    ...[...servers, ...joining, ...intent.leaving].map(guardTools),
    ...joining.flatMap((host) => fitnessOf(view, host, [...staying, ...joining], servers[0], request)),
    ...guardPaths(request.survey.blocked),
    ...configured.flatMap((host) => guardKeys(view, host, request)),
    ...configured.filter(isToBeServer).map((host) => guardSplitConfig(host, configAtStart(host, true))),
    ...(disagreements.length > 0 ? disagreements : agreementAtJoin(servers, joining, request)),
    ...starting.map((host) => guardSameNode(host, configAtStart(host, rewritten.includes(host)), request)),
    ...converged.map((host) => guardFixedSettings(host, request)),
    ...[...upgraded, ...joining].flatMap((host) =>
      // A cluster that moves to etcd does so before any upgrade.
      versionFindings({ ...view, datastore: plan.view.datastore }, host, targetVersion(view, host), serversVersion),
    ),
  ];
}

const isToBeServer = ({ wantedRole }: HostView) => wantedRole === 'server';

/** Servers join before the members restart, so a joiner meets the settings that those run with now. */
function agreementAtJoin(servers: HostView[], joining: HostView[], { commands }: Request): Findings {
  const members = servers.filter((host) => !joining.includes(host));
  if (members.length === servers.length || members.length === 0) return [];
  const configs = new Map(servers.map((host) => [host.name, configAtStart(host, joining.includes(host))]));
  return guardAgreement(configs).map(({ cause }) => {
    return { cause, takesRun: true, remedy: `Change the running servers first:\n${commands.mend(namesOf(members))}` };
  });
}

function fitnessOf(
  view: ClusterView,
  host: HostView,
  nodes: HostView[],
  server: HostView | undefined,
  request: Request,
): Findings {
  const fitness = request.survey.fitness.get(host.name);
  return [
    guardArchitecture(host),
    guardAddress(view, host, nodes, request),
    guardClock(host, server),
    fitness && guardFreePorts(host, fitness, usesEtcd(view, request.settings)),
    fitness && guardCgroups(view, host, fitness),
    fitness && guardDisk(host, fitness),
  ];
}
