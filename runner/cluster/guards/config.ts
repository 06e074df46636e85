import { coerce } from 'semver';
import { didYouMean } from '../../source/suggest.ts';
import type { Json, JsonObject } from '../../source/value.ts';
import { hasAddress, nodeAddress } from '../address.ts';
import { CONFIG_KEYS, type KeyKind, NEWEST_KNOWN_MINOR, SHARED_SETTINGS } from '../distributions/config-keys.ts';
import { asList, nodeIpIn, portIn, SECRET_KEY, textSetting, wantedConfig } from '../files/config.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import type { Request } from '../plan/request.ts';
import { isPinned, versionOf } from '../release.ts';
import { foreignNodeIp } from './fitness.ts';

/* Whether k3s would start with the config that a host is to have, and as the node that it is. */

const FITS: Record<KeyKind, (value: Json) => boolean> = {
  bool: (value) => /^(true|false|0|1)$/i.test(String(value)),
  string: (value) => typeof value !== 'object',
  list: (value) => asList(value).every((item) => typeof item !== 'object'),
};

const EXPECTED: Record<KeyKind, string> = {
  bool: 'true or false',
  string: 'one value',
  list: 'a list of plain values',
};

/** A server only warns of a key that it does not know, so a misspelt one would silently do nothing. */
export function guardKeys(view: ClusterView, host: HostView, { settings }: Request): Refusal[] {
  const known = CONFIG_KEYS[host.wantedRole];
  const version = coerce(isPinned(host.settings.release) ? host.settings.release : versionOf(view));
  const mayHaveMore = settings.distribution.program !== 'k3s' || (version?.minor ?? 0) > NEWEST_KNOWN_MINOR;
  return Object.entries(wantedConfig(host.settings, host.wantedRole)).flatMap(([written, value = null]) => {
    const key = written.replace(/\+$/, '');
    const origin = host.settings.keyOrigins[written];
    const subject = `"${key}"${origin ? ` (${origin})` : ''}`;
    const kind = known.get(key);
    if (kind)
      return FITS[kind](value) ? [] : { cause: `${subject} takes ${EXPECTED[kind]}.`, remedy: 'Correct its value.' };
    if (settings.extraKeys.includes(key) || key in (host.settings.adopted ?? {})) return [];
    if (CONFIG_KEYS.server.has(key)) {
      return {
        cause: `${subject} is for servers only, and stops an agent from starting.`,
        remedy: 'Move it to k3s_server.',
      };
    }
    const suggestion = didYouMean(key, known.keys());
    if (mayHaveMore && !suggestion) return [];
    const remedy = [suggestion, 'If your release does have this key, list it in k3s_extra_keys.']
      .filter(Boolean)
      .join(' ');
    return { cause: `${subject} is not a key of ${settings.distribution.program}'s config.`, remedy };
  });
}

function sharedValues(config: JsonObject): Record<string, string> {
  const values = Object.entries(SHARED_SETTINGS).map(([key, unset]) => [key, asList(config[key]).join(',') || unset]);
  const servicelb = asList(config.disable).join(',').split(',').includes('servicelb') ? 'disabled' : 'enabled';
  return { ...Object.fromEntries(values), servicelb };
}

/** k3s compares these only at a server's first join, and lets them drift apart in silence later. */
export function guardAgreement(configs: ReadonlyMap<string, JsonObject>): Refusal[] {
  const servers = [...configs].map(([name, config]) => ({ name, values: sharedValues(config) }));
  const [first] = servers;
  return Object.keys(first?.values ?? {}).flatMap((key) => {
    if (servers.every(({ values }) => values[key] === first?.values[key])) return [];
    const shown = servers
      .map(({ name, values }) => (SECRET_KEY.test(key) ? name : `${name}: ${values[key]}`))
      .join('; ');
    return {
      cause: `${key} must be the same on all servers, and would not be (${shown}).`,
      remedy: "Set it once, in the k3s_server of the cluster's group, and change all servers in one run.",
      takesRun: true,
    };
  });
}

/** The config that the host's next start reads. */
export function configAtStart({ facts, settings, wantedRole }: HostView, rewritten: boolean): JsonObject {
  if (!rewritten) return facts?.config ?? {};
  const pinned = facts?.pointer.nodeIp && { 'node-ip': facts.pointer.nodeIp };
  return { ...pinned, ...wantedConfig(settings, wantedRole), ...facts?.userDropIns };
}

/** Started under another name it would be a new Node. At another address, etcd would not know it. */
export function guardSameNode(host: HostView, config: JsonObject, { commands }: Request): Refusal | undefined {
  const { facts, name, nodeName, member, address } = host;
  if (!facts) return undefined;
  const startName = (textSetting(config, 'node-name') ?? facts.hostname).toLowerCase();
  if (startName !== nodeName) {
    return {
      cause: `The cluster knows ${name} as "${nodeName}", but it would start as "${startName}".`,
      remedy: `Set its hostname, or node-name in its k3s_agent, back to ${nodeName}. If it has started since, restart it.`,
    };
  }
  const startAddress = nodeAddress(facts, config);
  if (!(member || facts.data.wal))
    return nodeIpIn(config) && startAddress ? foreignNodeIp(host, startAddress) : undefined;
  if (startAddress === address && hasAddress(facts, address)) return undefined;
  const renew = commands.shipped('replace', [name], { k3s_confirm: 'destroy', k3s_handoff: 'auto' });
  const now = hasAddress(facts, address) ? `it would start with ${startAddress}` : 'it no longer has that address';
  return {
    cause: `etcd knows ${name} at ${address}, but ${now}.`,
    remedy: `Give it ${address} back. Or wipe it, and join it again at its new address:\n${renew}`,
  };
}

/** A restart with another value would cut a member off from its data or its peers. */
export function guardFixedSettings(
  host: HostView,
  { settings: { distribution }, commands }: Request,
): Refusal | undefined {
  const { facts, settings, role, wantedRole, name } = host;
  if (!facts) return undefined;
  const wanted = configAtStart(host, true);
  const written = facts.config;
  const differs = {
    // A member that is restarted with disable-etcd removes itself from etcd.
    'its role': role !== wantedRole || host.only !== host.joinsAs.only,
    'data-dir': (textSetting(wanted, 'data-dir') ?? distribution.defaultDataDir) !== facts.dataDir,
    'https-listen-port': portIn(wanted) !== portIn(written),
    'cluster-cidr': sharedValues(wanted)['cluster-cidr'] !== sharedValues(written)['cluster-cidr'],
    'service-cidr': sharedValues(wanted)['service-cidr'] !== sharedValues(written)['service-cidr'],
    'its kind of datastore': 'datastore-endpoint' in wanted !== 'datastore-endpoint' in written,
    k3s_install_dir: facts.binary.path !== `${settings.installDir}/${distribution.program}`,
  };
  const changed = Object.entries(differs).flatMap(([what, differs]) => (differs ? what : []));
  if (changed.length === 0) return undefined;
  return {
    cause: `${name} is a member, so ${changed.join(' and ')} cannot change.`,
    remedy: `Set it back. Or remove the host, and then add it again:\n${commands.shipped('shrink', [name], { k3s_handoff: 'auto' })}`,
  };
}
