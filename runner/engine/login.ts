import type { Become, Login } from '../connection/connections.ts';
import { checkBecomeMethod, checkConnection } from '../playbook/logins.ts';
import type { Position } from '../source/errors.ts';
import type { Raw } from '../source/value.ts';
import type { Scope } from '../template/scope.ts';
import type { Place, Run } from './state.ts';
import { amountOf, flagOf, textOf } from './values.ts';

// Where two spellings are set, the first here wins, as in Ansible.
const PASSWORD = ['ansible_ssh_password', 'ansible_ssh_pass', 'ansible_password'];
const BECOME_PASSWORD = ['ansible_sudo_pass', 'ansible_become_pass', 'ansible_become_password'];

function first(scope: Scope, ...names: string[]): Raw | undefined {
  for (const name of names) {
    const value = scope.lookup(name) ?? undefined;
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Passwords that need no evaluation are masked from the start, and the others from when they are first used. */
export function keepPasswords({ inventory, options, secrets }: Run): void {
  const layers = new Set([options.extraVars, ...inventory.hosts.flatMap((host) => inventory.layers(host))]);
  const written = [...layers].flatMap((layer) => [...PASSWORD, ...BECOME_PASSWORD].map((name) => layer.get(name)));
  for (const password of [options.password, options.becomePassword, ...written]) {
    if (typeof password === 'string' || typeof password === 'bigint') secrets.keep(String(password));
  }
}

function passwordOf(names: string[], scope: Scope, { secrets }: Run): string | undefined {
  const password = textOf(first(scope, ...names), scope);
  if (password !== undefined) secrets.keep(password);
  return password;
}

/** The variables of the host that a task runs on, and those in which its keywords are evaluated. */
export interface Endpoint {
  host: string;
  vars: Scope;
  taskVars: Scope;
  position: Position;
}

/** A variable beats a keyword, which beats a flag. */
export function loginOf({ run, frame }: Place, { host, vars, taskVars, position }: Endpoint): Login {
  const { options } = run;
  const { connection, port, remote_user } = frame.settings;
  const text = (...names: string[]) => textOf(first(vars, ...names), vars);
  const plugin = text('ansible_connection') ?? textOf(connection, taskVars) ?? 'ssh';
  if (checkConnection(plugin, position) === 'local') return { name: host, transport: 'local', address: host };
  const sshArguments = [
    text('ansible_ssh_args') ?? options.sshArgs,
    text('ansible_ssh_common_args') ?? options.sshCommonArgs,
    text('ansible_ssh_extra_args') ?? options.sshExtraArgs,
  ];
  const checking = first(vars, 'ansible_ssh_host_key_checking', 'ansible_host_key_checking');
  const amount = (name: string, older: string) => amountOf(name, first(vars, older, name), vars);
  return {
    name: host,
    transport: 'ssh',
    address: text('ansible_ssh_host', 'ansible_host') ?? host,
    port: amount('ansible_port', 'ansible_ssh_port') ?? amountOf('port', port, taskVars) ?? options.port,
    user: text('ansible_ssh_user', 'ansible_user') ?? textOf(remote_user, taskVars) ?? options.user,
    keyFile: text('ansible_ssh_private_key_file', 'ansible_private_key_file') ?? options.privateKey,
    password: passwordOf(PASSWORD, vars, run) ?? options.password,
    sshArguments: sshArguments.filter(Boolean).join(' ') || undefined,
    timeoutSeconds: amount('ansible_timeout', 'ansible_ssh_timeout') ?? options.timeoutSeconds,
    hostKeyChecking: flagOf(checking, vars) ?? options.hostKeyChecking,
  };
}

export function becomeAs(user: string, { run, frame }: Place, { vars, taskVars, position }: Endpoint): Become {
  const { options } = run;
  const setting = (keyword: 'become_method' | 'become_exe' | 'become_flags', ...older: string[]) =>
    textOf(first(vars, ...older, `ansible_${keyword}`), vars) ?? textOf(frame.settings[keyword], taskVars);
  checkBecomeMethod(setting('become_method') ?? options.becomeMethod ?? 'sudo', position);
  return {
    user,
    password: passwordOf(BECOME_PASSWORD, vars, run) ?? options.becomePassword,
    executable: setting('become_exe', 'ansible_sudo_exe') ?? options.becomeExecutable,
    flags: setting('become_flags', 'ansible_sudo_flags') ?? options.becomeFlags,
  };
}

export function becomeOf(place: Place, endpoint: Endpoint): Become | undefined {
  const { vars, taskVars } = endpoint;
  const { become, become_user } = place.frame.settings;
  const { options } = place.run;
  if (!(flagOf(first(vars, 'ansible_become'), vars) ?? flagOf(become, taskVars) ?? options.become)) return undefined;
  const user = textOf(first(vars, 'ansible_sudo_user', 'ansible_become_user'), vars) ?? textOf(become_user, taskVars);
  return becomeAs(user ?? options.becomeUser ?? 'root', place, endpoint);
}
