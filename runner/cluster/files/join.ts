import type { JsonObject } from '../../source/value.ts';
import { toYaml } from '../../source/yaml.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import type { ForeignSetup, Pointer } from '../model.ts';
import { MANAGED_LINE, mergeConfigs, overlay, parseConfig, textSetting } from './config.ts';

/*
 * The drop-in that says how a host joins. What k3s has no key for is kept in comments, since an agent refuses
 * unknown keys.
 */

/** `others` is what the host's other drop-ins set, which this one has to overrule. */
export function renderJoinFile(pointer: Pointer, distribution: Distribution, others: JsonObject): string {
  const { server, fixed, primary, nodeIp, agentToken } = pointer;
  const paths = setupPaths(distribution);
  const comments = [
    `${MANAGED_LINE} A change here needs no restart.`,
    primary?.since && `# primary-since: ${new Date(primary.since).toISOString()}`,
    primary?.from && `# handed-off-by-member: ${primary.from}`,
    fixed && '# fixed-address: true',
  ];
  const keys = {
    ...((primary || 'cluster-init' in others) && { 'cluster-init': Boolean(primary) }),
    ...((server || 'server' in others) && { server: server ?? '' }),
    ...(nodeIp && { 'node-ip': nodeIp }),
    'token-file': paths.token,
    ...(agentToken && { 'agent-token-file': paths.agentToken }),
  };
  return `${comments.filter(Boolean).join('\n')}\n${toYaml(keys)}`;
}

function pointerOf(config: JsonObject, joinFile = ''): Pointer {
  const note = (name: string) => new RegExp(`^# ${name}: (\\S+)`, 'm').exec(joinFile)?.[1];
  const claim = { since: Date.parse(note('primary-since') ?? '') || 0, from: note('handed-off-by-member') };
  const own = parseConfig(joinFile, 'the drop-in');
  return {
    agentToken: 'agent-token-file' in own,
    server: textSetting(config, 'server'),
    nodeIp: textSetting(own, 'node-ip'),
    fixed: note('fixed-address') === 'true',
    primary: textSetting(config, 'cluster-init') === 'true' ? claim : undefined,
  };
}

/** What a host's config file and drop-ins come to, given their texts by path. */
export function configFacts(distribution: Distribution, texts: ReadonlyMap<string, string>, foreign?: ForeignSetup) {
  const paths = setupPaths(distribution);
  const files = [...texts.keys()]
    .filter((file) => file === paths.config || file.startsWith(`${paths.dropIns}/`))
    .sort();
  const merge = (names: string[]) => mergeConfigs(names.map((file) => parseConfig(texts.get(file) ?? '', file)));
  // The command line beats the files, and they beat the environment.
  const config = foreign ? overlay({ ...foreign.fromEnvironment, ...merge(files) }, foreign.flags) : merge(files);
  const userDropIns = merge(files.filter((file) => file !== paths.config && file !== paths.join));
  return { config, userDropIns, pointer: pointerOf(config, texts.get(paths.join)) };
}

/** Tokens are the same if their passwords are: the long form only adds the CA's hash. */
export const passwordOf = (token: string) => token.trim().replace(/^K10[0-9a-f]*::[^:]*:/, '');
