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

/** The violation that the history ends in without the guard, if it ends in none with it. */
async function preventedBy(guard: string, history: History) {
  guardSwitch.off = guard;
  const violation = await violationIn(history);
  guardSwitch.off = undefined;
  return violation && !(await violationIn(history)) ? violation : undefined;
}

for (const guard of positionals.length > 0 ? positionals : guardNames()) {
  let proof = values.afresh || !stored[guard] ? undefined : await preventedBy(guard, stored[guard]);
  let source = 'stored';
  if (!proof) {
    const { played, history } = await search(Number(values.histories), Number(values.seed), (each) =>
      preventedBy(guard, each),
    );
    proof = history && (await preventedBy(guard, history));
    source = `history ${played}`;
    if (history) stored[guard] = history;
  }
  console.log(`${guard} (${source}): ${proof?.message.split('\n')[0] ?? 'NO PROOF THAT IT IS NEEDED'}`);
  if (!proof) process.exitCode = 1;
  const kept = guardNames().flatMap((name) => (stored[name] ? [[name, stored[name]]] : []));
  writeFileSync(CASES, `${JSON.stringify(Object.fromEntries(kept))}\n`);
}
execFileSync('npx', ['biome', 'format', '--write', CASES], { stdio: 'ignore' });
