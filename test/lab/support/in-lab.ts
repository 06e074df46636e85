import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { startEngine } from './engine.ts';
import { PROJECT } from './paths.ts';
import { prepare } from './prepare.ts';
import { exitStatus } from './run.ts';

export async function runToEnd([program, ...args]: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, 'exit');
  return exitStatus(code, signal);
}

/** Runs a command inside a lab of its own, and returns its exit status. */
export async function inLab(command: string[]): Promise<number> {
  const prepared = await prepare();
  const engine = await startEngine(prepared);
  try {
    return await runToEnd([...engine.prefix, ...command], {
      ...process.env,
      ...engine.env,
      PATH: [join(PROJECT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      BATON_LAB_IMAGE: prepared.image,
      BATON_LAB_KUBERNETES: prepared.kubernetes,
      BATON_LAB_K3S: prepared.k3s,
    });
  } finally {
    await engine.stop();
  }
}
