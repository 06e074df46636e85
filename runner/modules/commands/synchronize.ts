import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import type { Login } from '../../connection/link.ts';
import { lines, quote, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { destinationOf } from '../../connection/ssh/config.ts';
import { expandHome } from '../../playbook/search.ts';
import { MissingError } from '../../playbook/site.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { failureOf, giveUp } from '../steps.ts';

/** What archive turns on, and each can turn off. */
const KEPT = ['recursive', 'links', 'perms', 'times', 'owner', 'group'] as const;
const SWITCHES = {
  delay_updates: '--delay-updates',
  compress: '--compress',
  checksum: '--checksum',
  copy_links: '--copy-links',
  existing_only: '--existing',
  dirs: '--dirs',
  partial: '--partial',
  delete: '--delete-after',
  archive: '--archive',
} as const;

interface Args extends Partial<Record<(typeof KEPT)[number], boolean>>, Record<keyof typeof SWITCHES, boolean> {
  src: string;
  dest: string;
  mode: 'push' | 'pull';
  dest_port?: number;
  private_key?: string;
  set_remote_user: boolean;
  verify_host: boolean;
  rsync_path?: string;
  rsync_timeout: number;
  rsync_opts: string[];
  link_dest: string[];
}

/** The command, and the shell that it runs in. */
interface Transfer extends Step {
  shell: Shell;
  script: Script;
}

const MARK = '<<CHANGED>>';
const CONNECT_SECONDS = 30;

/** rsync splits the command of its remote shell itself, and knows no backslash. */
const forRsync = (word: string) => `'${word.replaceAll("'", "''")}'`;

function remoteShell(args: Args, login: Login, isOnController: boolean): string {
  const { dest_port = login.port, private_key, set_remote_user, verify_host } = args;
  // The controller's key files and ssh_config are not on a delegate.
  const own = isOnController ? login : { ...login, keyFile: undefined, sshArguments: undefined };
  const user = set_remote_user ? login.user : undefined;
  const { options } = destinationOf({ ...own, user, port: dest_port, keyFile: private_key ?? own.keyFile });
  const settings = [
    ...(isOnController || verify_host ? [] : ['StrictHostKeyChecking=accept-new']),
    ...(login.password ? [] : ['BatchMode=yes']),
    ...[`ConnectTimeout=${login.timeoutSeconds ?? CONNECT_SECONDS}`, 'ServerAliveInterval=15', 'ControlPath=none'],
  ];
  return ['ssh', ...options, ...settings.flatMap((setting) => ['-o', setting])].map(forRsync).join(' ');
}

/** From the role's files or the playbook's folder, with the slash at its end that rsync cares about. */
function controllerPath(path: string, isSource: boolean, task: TaskContext): string {
  if (/^(?:\/|[^/]*:)/.test(path)) return path;
  const slash = path.endsWith('/') ? '/' : '';
  try {
    if (isSource) return task.findFile('files', path) + slash;
  } catch (error) {
    if (!(error instanceof MissingError)) throw error;
  }
  return resolve(String(task.vars.lookup('playbook_dir') ?? ''), expandHome(path)) + slash;
}

function optionsOf(args: Args): string[] {
  const { archive, rsync_timeout, link_dest } = args;
  return [
    '-F',
    ...Object.entries(SWITCHES).flatMap(([name, flag]) => (args[name as keyof typeof SWITCHES] ? [flag] : [])),
    ...KEPT.flatMap((name) => (args[name] === !archive ? [`--${archive ? 'no-' : ''}${name}`] : [])),
    ...(rsync_timeout ? [`--timeout=${rsync_timeout}`] : []),
    ...link_dest.flatMap((folder) => ['--hard-links', `--link-dest=${folder}`]),
    ...args.rsync_opts,
    `--out-format=${MARK}%i %n%L`,
  ];
}

/** rsync runs on the delegate if there is one, and otherwise on the controller. Its other end is the task's host. */
function transferOf(args: Args, task: TaskContext, more: string[]): Transfer {
  const { src, dest, mode } = args;
  const login = task.play.loginOf(task.host);
  const { login: runner, become } = task.access();
  const isDelegated = runner.name !== task.host || (login.transport === 'ssh' && task.isDelegated);
  const isOnController = !isDelegated || runner.transport === 'local';
  const isLocal = isDelegated ? runner.name === task.host : login.transport === 'local';
  const near = (path: string, isSource: boolean) => (isOnController ? controllerPath(path, isSource, task) : path);
  const address = isIPv6(login.address) ? `[${login.address}]` : login.address;
  const far = (path: string) => (isLocal || path.startsWith('rsync://') ? path : `${address}:${path}`);
  const ends = mode === 'push' ? [near(src, true), far(dest)] : [far(src), near(dest, false)];
  const program = args.rsync_path ?? (become && !isDelegated ? `sudo -n -u ${quote(become.user)} rsync` : undefined);
  const route = isLocal
    ? []
    : [`--rsh=${remoteShell(args, login, isOnController)}`, ...(program ? [`--rsync-path=${program}`] : [])];
  const password = isLocal ? undefined : login.password;
  const need = (name: string) =>
    sh`command -v ${name} >/dev/null || ${giveUp(`synchronize needs ${name} on ${isOnController ? 'the controller' : runner.name}.`)}`;
  const script = lines([
    need('rsync'),
    !!password && sh`${need('sshpass')}; export SSHPASS=${password}`,
    sh`${password ? ['sshpass', '-e'] : []} rsync ${optionsOf(args)} ${route} ${more} -- ${ends}`,
  ]);
  return {
    summary: `synchronize ${dest} with ${src}`,
    script,
    shell: isDelegated || isLocal ? task.shell : task.controller,
  };
}

async function transfer(step: Transfer): Promise<Outcome> {
  const reply = await step.shell.run({ script: step.script });
  if (reply.status !== 0) return { result: { rc: reply.status }, failure: failureOf(step.summary, reply) };
  const printed = reply.stdout.toString();
  const msg = printed.replaceAll(MARK, '');
  step.diff = { path: step.summary, before: '', after: msg };
  return { unchanged: !printed.includes(MARK), result: { rc: 0, msg, stdout_lines: msg.split('\n').filter(Boolean) } };
}

export const synchronize: ActingModule<Args, { step: Transfer; foreseen?: Outcome }, Transfer> = {
  async probe(args, task) {
    const step = transferOf(args, task, task.check ? ['--dry-run'] : []);
    return task.check ? { step, foreseen: await transfer(step) } : { step };
  },

  decide(_args, { step, foreseen: { unchanged, ...outcome } = {} }) {
    return { ...outcome, steps: unchanged ? [] : [step] };
  },

  apply: transfer,
};
