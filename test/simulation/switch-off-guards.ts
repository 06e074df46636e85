import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { guardNames, loadSimulator } from './harness/bundle.ts';
import type { History } from './history/history.ts';

/* Shows that every guard is needed: with it switched off, some history ends in a violation that it would have prevented. */

const CASES = fileURLToPath(new URL('cases/guards.json', import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    histories: { type: 'string', default: '20000' },
    seed: { type: 'string', default: '1' },
    afresh: { type: 'boolean' },
  },
});
const { guardSwitch, search, violationIn } = await loadSimulator();
const stored: Record<string, History> = JSON.parse(readFileSync(CASES, 'utf8'));

async function without<T>(guard: string, work: () => Promise<T>): Promise<T> {
  guardSwitch.off = guard;
  return work().finally(() => {
    guardSwitch.off = undefined;
  });
}

async function proofOf(guard: string, history: History | undefined): Promise<string | undefined> {
  if (!history || (await violationIn(history))) return undefined;
  return (await without(guard, () => violationIn(history)))?.message.split('\n')[0];
}

for (const guard of positionals.length > 0 ? positionals : guardNames()) {
  let proof = values.afresh ? undefined : await proofOf(guard, stored[guard]);
  let source = 'stored';
  if (!proof) {
    const { played, history } = await without(guard, () => search(Number(values.histories), Number(values.seed)));
    proof = await proofOf(guard, history);
    source = `history ${played}`;
    if (history && proof) stored[guard] = history;
    else if (history) source += `, which fails with the guard on too: ${JSON.stringify(history)}`;
  }
  console.log(`${guard} (${source}): ${proof ?? 'NO PROOF THAT IT IS NEEDED'}`);
  if (!proof) process.exitCode = 1;
  const kept = guardNames().flatMap((name) => (stored[name] ? [[name, stored[name]]] : []));
  writeFileSync(CASES, `${JSON.stringify(Object.fromEntries(kept))}\n`);
}
execFileSync('npx', ['biome', 'format', '--write', CASES], { stdio: 'ignore' });
