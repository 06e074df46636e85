import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT } from './paths.ts';
import type { Prepared } from './prepare.ts';

/** `prefix` is the command that runs another in the engine's network. */
export type Engine = { prefix: string[]; env: Record<string, string>; stop(): Promise<void> };

const SERVE_THEN_REMOVE = 'unshare --net --mount --pid --fork sh "$0" "$1" "$2"; rm -rf "$1"';

async function startPodman(store: string): Promise<Engine> {
  const dir = await mkdtemp(join(tmpdir(), 'baton-lab-'));
  await mkdir(join(dir, 'tmp'));
  // Detached, it is out of reach of Ctrl-C; and its input closes however this process ends, so it always cleans up.
  const engine = spawn('sh', ['-c', SERVE_THEN_REMOVE, join(PROJECT, 'test/lab/support/engine.sh'), dir, store], {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(engine, 'close');
  const ready = await Promise.race([once(engine.stdout, 'data'), ended.then(() => undefined)]);
  if (!ready) throw new Error('Podman did not start');
  const pid = String(ready).trim();
  console.error(`lab: to join from another shell, run: nsenter --net --target ${pid}`);
  return {
    prefix: ['nsenter', '--net', '--target', pid, '--'],
    env: {
      BATON_LAB_PID: pid,
      TMPDIR: join(dir, 'tmp'),
      DOCKER_HOST: `unix://${dir}/engine.sock`,
      TESTCONTAINERS_RYUK_DISABLED: 'true',
      TESTCONTAINERS_HOST_OVERRIDE: '127.0.0.1',
    },
    async stop() {
      engine.stdin.end();
      await ended;
    },
  };
}

export async function startEngine({ engine, store }: Prepared): Promise<Engine> {
  // Docker is already running, and there testcontainers' own reaper removes what a run leaves.
  return engine === 'podman' ? startPodman(store) : { prefix: [], env: {}, stop: async () => {} };
}

/** The command that runs another as root in a container. Entering its namespaces is far quicker than `podman exec`. */
export function insideContainer(id: string, pid: number): string[] {
  const engine = process.env.BATON_LAB_PID;
  if (!engine) return ['docker', 'exec', '--interactive', id];
  const enter = ['nsenter', '--mount', '--pid', '--target', engine, 'nsenter', '--all', '--target', String(pid)];
  // As boot.sh does for the host's own processes.
  return [...enter, '/usr/bin/setpriv', '--bounding-set', '-sys_time,-sys_module'];
}
