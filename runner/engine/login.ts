import type { Become, Login } from '../connection/connections.ts';
import { withoutCollection } from '../playbook/action.ts';
import { checkBecomeMethod } from '../playbook/keywords.ts';
import type { Position } from '../source/errors.ts';
import type { Raw } from '../source/value.ts';
import { UnsupportedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import type { Place, Run } from './state.ts';
import { amountOf, flagOf, textOf } from './values.ts';

// Where two spellings are set, the first here wins, as in Ansible.
const PASSWORD = ['ansible_ssh_password', 'ansible_ssh_pass', 'ansible_password'];
const BECOME_PASSWORD = ['ansible_sudo_pass', 'ansible_become_pass', 'ansible_become_password'];
const SSH_ARGUMENTS = ['ansible_ssh_args', 'ansible_ssh_common_args', 'ansible_ssh_extra_args'];
const SSH_PLUGINS = ['ssh', 'smart', 'paramiko', 'paramiko_ssh', 'mitogen_ssh'];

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
  const plugin = withoutCollection(text('ansible_connection') ?? textOf(connection, taskVars) ?? 'ssh');
  if (plugin === 'local') return { name: host, transport: 'local', address: host };
  if (!SSH_PLUGINS.includes(plugin)) {
    throw new UnsupportedError(`Baton does not support the connection "${plugin}".`, {
      position,
      remedy: 'Use ssh or local.',
    });
  }
  const sshArguments = SSH_ARGUMENTS.map(
    (name) => text(name) ?? (name === 'ansible_ssh_common_args' ? options.sshCommonArgs : undefined),
  );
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
  };
}

export function becomeAs(user: string, { run, frame }: Place, { vars, taskVars, position }: Endpoint): Become {
  const method =
    textOf(first(vars, 'ansible_become_method'), vars) ??
    textOf(frame.settings.become_method, taskVars) ??
    run.options.becomeMethod;
  if (method !== undefined) checkBecomeMethod(method, position);
  return { user, password: passwordOf(BECOME_PASSWORD, vars, run) ?? run.options.becomePassword };
}

export function becomeOf(place: Place, endpoint: Endpoint): Become | undefined {
  const { vars, taskVars } = endpoint;
  const { become, become_user } = place.frame.settings;
  const { options } = place.run;
  if (!(flagOf(first(vars, 'ansible_become'), vars) ?? flagOf(become, taskVars) ?? options.become)) return undefined;
  const user = textOf(first(vars, 'ansible_sudo_user', 'ansible_become_user'), vars) ?? textOf(become_user, taskVars);
  return becomeAs(user ?? options.becomeUser ?? 'root', place, endpoint);
}
