import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { log } from './log.ts';
import { tool } from './paths.ts';

const running = new Set();
let ending = false;

// Children get no NOTIFY_SOCKET and no proxy settings. A lazier collector halves the work of starting.
const environment = (extra = {}) => ({ PATH: process.env.PATH, GOGC: '200', ...extra });

export const toFlags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** Turns the values of `kubelet-arg` and its kin, such as `max-pods=20`, into flags. */
export const extraFlags = (values) => values.map((value) => `--${value.replace(/^-+/, '')}`);

function forwardProblems(line) {
  if (!/^[IW]\d{4} |^\s|^Flag --/.test(line)) process.stderr.write(`${line}\n`);
}

/** Starts a part that k3s has inside its own process. The two live and die together, even on SIGKILL. */
export function embed(name, args, { env = {}, onLine = forwardProblems, mayExit = () => false } = {}) {
  if (ending) return undefined;
  const child = spawn('setpriv', ['--pdeathsig', 'KILL', tool(name), ...args], {
    env: environment(env),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  running.add(child);
  let lostElection = false;
  createInterface({ input: child.stderr }).on('line', (line) => {
    lostElection ||= /leaderelection lost/i.test(line);
    onLine(line);
  });
  child.on('exit', () => running.delete(child));
  child.on('close', (code, signal) => {
    if (!mayExit()) fatal(lostElection ? 'leaderelection lost' : `${name} exited: exit status ${code ?? signal}`);
  });
  return child;
}

/** Runs a command to its end. A failure carries the last line of its complaint. */
export async function run(command, args, env = {}) {
  try {
    return (await promisify(execFile)(command, args, { env: environment(env) })).stdout;
  } catch (error) {
    throw new Error((error.stderr?.trim().split('\n').at(-1) || error.message).replace(/^Error: /, ''));
  }
}

export async function shutDown(code) {
  if (ending) return;
  ending = true;
  await Promise.all([...running].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  process.exit(code);
}

export function fatal(message) {
  if (!ending) log.fatal(message);
  return shutDown(1);
}

/** Ends as a Go program does on a bug: no log line, and status 2. */
export function panic(reason, where) {
  process.stderr.write(`panic: runtime error: ${reason}\n\ngoroutine 1 [running]:\n${where}(...)\n`);
  return shutDown(2);
}

/** Run by root, systemd-notify speaks in its parent's name, which satisfies NotifyAccess=main. */
export async function notifyReady() {
  const { NOTIFY_SOCKET } = process.env;
  if (NOTIFY_SOCKET) await run('systemd-notify', ['--ready'], { NOTIFY_SOCKET });
}
