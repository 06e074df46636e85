import type { Commands, Operation } from '../../../cluster/plan/request.ts';
import { quote } from '../../../connection/script.ts';
import { evaluate } from '../../../template/index.ts';
import type { TaskContext } from '../../module.ts';
import { type ClusterGroup, textVariable } from './group.ts';

/** What a shipped playbook would miss if the user's own sets it in the play. */
const CARRIED = [
  'k3s_distribution',
  'k3s_registration_address',
  'k3s_kubeconfig',
  'k3s_binary',
  'k3s_github_url',
  'k3s_build_cluster',
  'k3s_config_file',
  'k3s_token_location',
  'k3s_systemd_unit_dir',
];

const word = (text: string) => (/^[\w@%+:,./=-]+$/.test(text) ? text : quote(text));

const nameIn = (pair: string) => pair.split('=')[0];

const extraVariables = (variables: Record<string, string>) =>
  Object.entries(variables).flatMap(([name, value]) => [
    '-e',
    /\s/.test(value) ? JSON.stringify({ [name]: value }) : `${name}=${value}`,
  ]);

function playSettings(task: TaskContext, group: ClusterGroup): string[] {
  const fromPlay = (name: string) =>
    evaluate(`hostvars[inventory_hostname].${name} is defined`, task.vars) ? undefined : textVariable(name, task.vars);
  const variables: Record<string, string> = {};
  for (const name of CARRIED) {
    const value = fromPlay(name);
    if (value) variables[name] = value;
  }
  const shippedGroup = task.play.group('k3s_cluster') ?? task.play.group('all');
  const told = task.play.invocation.flags.some((flag) => flag.includes('k3s_cluster_group'));
  if (!told && String(group.hosts.toSorted()) !== String(shippedGroup?.toSorted()))
    variables.k3s_cluster_group = group.name;
  const user = task.play.invocation.flags.includes('-u') ? undefined : fromPlay('ansible_user');
  return [...(user ? ['-u', user] : []), ...extraVariables(variables)];
}

/** Commands that work as they are printed, from the same folder. */
export function commandsFor(task: TaskContext, operation: Operation, group: ClusterGroup): Commands {
  const { playbook, flags } = task.play.invocation;
  const command = (path: string, limit: readonly string[] | undefined, more: string[]) => {
    const repeated = (text = '') => text.startsWith('k3s_') && more.some((own) => nameIn(own) === nameIn(text));
    const kept = flags.filter((flag, index) => !repeated(flag === '-e' ? flags[index + 1] : flag));
    return ['baton', 'run', path, ...kept, ...(limit ? ['--limit', limit.join(',')] : []), ...more].map(word).join(' ');
  };
  const shipped: Commands['shipped'] = (name, limit, variables = {}) =>
    command(`playbooks/${name}.yml`, limit, [...playSettings(task, group), ...extraVariables(variables)]);
  // With `serial`, the user's own playbook would take the hosts one batch at a time, and be refused as it is now.
  const mends = operation === 'converge' && evaluate('ansible_play_batch == ansible_play_hosts', task.vars);
  return {
    shipped,
    mend: (hosts) => (mends ? command(playbook, hosts, []) : shipped('extend', hosts)),
  };
}
