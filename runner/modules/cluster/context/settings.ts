import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { canonical } from '../../../cluster/address.ts';
import { type Distribution, distributions } from '../../../cluster/distributions/table.ts';
import { portIn } from '../../../cluster/files/config.ts';
import type { Role } from '../../../cluster/model.ts';
import { isCommit, isPinned } from '../../../cluster/release.ts';
import type { ClusterSettings, ExtraFile, HostSettings } from '../../../cluster/settings.ts';
import { originOf, originOfKey } from '../../../cluster/variables/origin.ts';
import { readVariables, type Variables } from '../../../cluster/variables/read.ts';
import { expandHome } from '../../../playbook/search.ts';
import { InputError } from '../../../source/errors.ts';
import { didYouMean } from '../../../source/suggest.ts';
import type { Scope } from '../../../template/scope.ts';
import type { TaskContext } from '../../module.ts';
import { ControllerFiles, unitLinesOf } from './extras.ts';
import { type ClusterGroup, textVariable } from './group.ts';
import { kubeVipManifest } from './kube-vip.ts';

interface Entry {
  name: string;
  scope: Scope;
  lenient: boolean;
  variables: Variables;
}

/** `scopes` says how each host's variables are read, and whether one that needs its facts may be left out. */
export async function readSettings(
  task: TaskContext,
  group: ClusterGroup,
  binaries: boolean,
  scopes: (host: string) => { scope: Scope; lenient: boolean },
): Promise<ClusterSettings> {
  const listed = group.hosts.map((name): Entry => {
    const { scope, lenient } = scopes(name);
    const isInGroup = (other: string) => task.play.group(other)?.includes(name) === true;
    return { name, scope, lenient, variables: readVariables(scope, { lenient, isInGroup, fallback: task.position }) };
  });
  const entries = founderFirst(listed, group);
  const distribution = distributionOf(entries);
  const handoff = agreed(entries, 'k3s_handoff');
  for (const entry of entries) {
    for (const name of entry.variables.k3s_dead ?? []) checkHostName('k3s_dead', name, entry, group);
    if (entry.variables.k3s_handoff && handoff !== 'auto') checkHostName('k3s_handoff', handoff ?? '', entry, group);
  }
  const dead = new Set(entries.flatMap(({ variables }) => variables.k3s_dead ?? []));
  const chosen = new Set([...task.play.activeHosts, ...task.play.unreachableHosts]);
  const registration = agreed(entries, 'k3s_registration_address');
  const registrationAddress = registration && canonical(registration);
  const kubeVip = kubeVipOf(entries, registrationAddress);
  const serversAreMarked = entries.some((entry) => roleOf(entry) === 'server');
  const files = new ControllerFiles(task, kubeVip);
  const hosts = entries.map(async (entry): Promise<HostSettings> => {
    const { name, scope, variables } = entry;
    const inLimit = chosen.has(name);
    const role = roleOf(entry);
    return {
      name,
      inLimit,
      sshAddress: textVariable('ansible_host', scope) ?? name,
      role,
      wanted: variables.k3s_state !== 'uninstalled',
      state: variables.k3s_state === 'uninstalled' ? 'installed' : variables.k3s_state,
      dead: dead.has(name),
      serverConfig: variables.k3s_server,
      agentConfig: variables.k3s_agent,
      keyOrigins: keyOriginsOf(entry),
      network: variables.k3s_node_network,
      installDir: resolve(variables.k3s_install_dir),
      startOnBoot: variables.k3s_start_on_boot,
      purge: variables.k3s_purge === true,
      drain: variables.k3s_drain === true,
      unitLines: unitLinesOf(variables),
      extras:
        inLimit && !entry.lenient
          ? await files.extras(variables, scope, role === 'server' || (!role && !serversAreMarked))
          : [],
      release: releaseOf(entry),
      binary:
        inLimit && binaries && !entry.lenient ? await files.binary(variables, scope, distribution.program) : undefined,
      releasesUrl: releasesOf(entry, distribution).replace(/\/+$/, ''),
      channelsUrl: channelsOf(variables, distribution),
    };
  });
  const stem = defaultStem(task, group);
  return {
    name: group.name,
    distribution,
    hosts: await Promise.all(hosts),
    wantsEtcd: entries.some(({ variables }) => variables.k3s_etcd_datastore),
    token: agreed(entries, 'k3s_control_token')?.trim() || undefined,
    registrationAddress,
    kubeVip: kubeVip.length > 0,
    handoff,
    confirmed: agreed(entries, 'k3s_confirm'),
    extraKeys: entries.flatMap(({ variables }) => variables.k3s_extra_keys ?? []),
    timeoutSeconds: Math.max(...entries.map(({ variables }) => variables.k3s_timeout)),
    kubeconfig: pathOr(agreed(entries, 'k3s_kubeconfig'), `${stem}.kubeconfig`),
    context: agreed(entries, 'k3s_context') ?? basename(stem),
    mergeInto: agreed(entries, 'k3s_kubeconfig_merge') ? expandHome('~/.kube/config') : undefined,
    backup: pathOr(agreed(entries, 'k3s_backup'), `${stem}.backup`),
  };
}

/** A setting of the whole cluster: the hosts that have it must have the same. */
function agreed<Name extends keyof Variables>(entries: readonly Entry[], name: Name): Variables[Name] | undefined {
  const [first, ...rest] = entries.filter(({ variables }) => variables[name] !== undefined);
  const other = rest.find(({ variables }) => variables[name] !== first?.variables[name]);
  if (!other) return first?.variables[name];
  throw new InputError(`${name} differs between ${first?.name} and ${other.name}.`, {
    position: originOf(name, other.scope),
    remedy: "Set it once, for the cluster's group.",
  });
}

function kubeVipOf(entries: readonly Entry[], address: string | undefined): ExtraFile[] {
  const asking = entries.find(({ variables }) => variables.k3s_kube_vip);
  if (!asking || !agreed(entries, 'k3s_kube_vip')) return [];
  const server = entries.find((entry) => roleOf(entry) === 'server') ?? asking;
  const [device, image] = [agreed(entries, 'k3s_kube_vip_interface'), agreed(entries, 'k3s_kube_vip_image')];
  const port = portIn(server.variables.k3s_server);
  return [kubeVipManifest({ address, port, device, image }, originOf('k3s_kube_vip', asking.scope))];
}

function checkHostName(variable: string, name: string, { scope }: Entry, group: ClusterGroup): void {
  if (group.hosts.includes(name)) return;
  throw new InputError(`${variable} names "${name}", which is not a host of ${group.name}.`, {
    position: originOf(variable, scope),
    remedy: didYouMean(name, group.hosts) ?? 'Use its name in the inventory, and keep it there until it is removed.',
  });
}

function keyOriginsOf({ variables, scope }: Entry): Record<string, string> {
  const origins = (['k3s_server', 'k3s_agent'] as const).flatMap((name) =>
    Object.keys(variables[name]).flatMap((key) => {
      const position = originOfKey(name, key, scope);
      return position ? [[key, `${relative('', position.file)}:${position.line}`]] : [];
    }),
  );
  return Object.fromEntries(origins);
}

function roleOf({ variables: { k3s_control_node: isServer } }: Entry): Role | undefined {
  return isServer === undefined ? undefined : isServer ? 'server' : 'agent';
}

/** The first server founds a new cluster. On one that exists, the order moves nothing. */
function founderFirst(entries: readonly Entry[], group: ClusterGroup): Entry[] {
  const delegate = agreed(entries, 'k3s_control_delegate');
  const naming = entries.find(({ variables }) => variables.k3s_control_delegate);
  if (delegate && naming) checkHostName('k3s_control_delegate', delegate, naming, group);
  const rank = ({ name, variables }: Entry) => (name === delegate ? 0 : variables.k3s_primary_control_node ? 1 : 2);
  return entries.toSorted((a, b) => rank(a) - rank(b));
}

function distributionOf(entries: readonly Entry[]): Distribution {
  const [config, token, units] = (['k3s_config_file', 'k3s_token_location', 'k3s_systemd_unit_dir'] as const).map(
    (name) => pathOr(agreed(entries, name), undefined),
  );
  return { ...distributions[agreed(entries, 'k3s_distribution') ?? 'k3s'], moved: { config, token, units } };
}

function releaseOf({ variables, scope }: Entry): string {
  const release = variables.k3s_release_version === false ? 'stable' : String(variables.k3s_release_version);
  if (isCommit(release)) return release;
  if (isPinned(release) ? release.includes('+') : /^(stable|latest|testing|v\d+\.\d+(-testing)?)$/.test(release))
    return release;
  throw new InputError(`"${release}" is neither a version nor a channel.`, {
    position: originOf('k3s_release_version', scope) ?? originOf('k3s_version', scope),
    remedy: 'Set k3s_release_version to a version such as v1.34.3+k3s1, or to a channel: stable, latest, v1.34.',
  });
}

function releasesOf(entry: Entry, { releases }: Distribution): string {
  const { k3s_commit_url, k3s_github_url = releases } = entry.variables;
  return isCommit(releaseOf(entry)) ? k3s_commit_url : k3s_github_url;
}

const channelsOf = (variables: Variables, distribution: Distribution) =>
  (variables.k3s_api_url ?? distribution.channels)?.replace(/\/+$/, '');

const pathOr = <Other>(given: string | undefined, otherwise: Other) => (given ? resolve(expandHome(given)) : otherwise);

/** The cluster's files lie beside the inventory and are named after it, so that two clusters never share a file. */
function defaultStem(task: TaskContext, group: ClusterGroup): string {
  const inventory = textVariable('inventory_file', task.vars) ?? resolve('inventory');
  const oneOfSeveral = group.name !== 'k3s_cluster' && group.hosts.length < (task.play.group('all')?.length ?? 0);
  const suffix = oneOfSeveral ? `-${group.name.replace(/[^\w.-]+/g, '_')}` : '';
  return join(dirname(inventory), '.baton', `${parse(inventory).name}${suffix}`);
}
