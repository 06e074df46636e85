import type { JsonObject } from '../../source/value.ts';
import { toYaml } from '../../source/yaml.ts';
import type { Pointer } from '../model.ts';
import { MANAGED_LINE, textSetting } from './config.ts';

/*
 * The drop-in that says how a host joins. What k3s has no key for is kept in comments, since an agent refuses
 * unknown keys.
 */

/** `others` is what the host's other drop-ins set, which this one has to overrule. */
export function renderJoinFile({ server, fixed, primary }: Pointer, tokenFile: string, others: JsonObject): string {
  const comments = [
    `${MANAGED_LINE} A change here needs no restart.`,
    primary && `# primary-since: ${new Date(primary.since).toISOString()}`,
    primary?.from && `# handed-off-by-member: ${primary.from}`,
    fixed && '# fixed-address: true',
  ];
  const keys = {
    ...((primary || 'cluster-init' in others) && { 'cluster-init': Boolean(primary) }),
    ...((server || 'server' in others) && { server: server ?? '' }),
    'token-file': tokenFile,
  };
  return `${comments.filter(Boolean).join('\n')}\n${toYaml(keys)}`;
}

export function pointerOf(config: JsonObject, joinFile = ''): Pointer {
  const note = (name: string) => new RegExp(`^# ${name}: (\\S+)`, 'm').exec(joinFile)?.[1];
  const claim = { since: Date.parse(note('primary-since') ?? '') || 0, from: note('handed-off-by-member') };
  return {
    server: textSetting(config, 'server'),
    fixed: note('fixed-address') === 'true',
    primary: textSetting(config, 'cluster-init') === 'true' ? claim : undefined,
  };
}

/** Tokens are the same if their passwords are: the long form only adds the CA's hash. */
export const passwordOf = (token: string) => token.trim().replace(/^K10[0-9a-f]*::[^:]*:/, '');
