import { parseArgs } from 'node:util';
import { loadSimulator } from './harness/bundle.ts';

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: '1000' },
    seed: { type: 'string', default: String(Date.now() % 1_000_000) },
    replay: { type: 'string' },
  },
});
const { counts, search, violationIn } = await loadSimulator();

const began = performance.now();
const { played, history } = values.replay
  ? { played: 1, history: JSON.parse(values.replay) }
  : await search(Number(values.histories), Number(values.seed));
const milliseconds = performance.now() - began;
const violation = history && (await violationIn(history));

if (violation) {
  console.log(`${violation.transcript}\n\nThat was history ${played}. To play it again:`);
  console.log(`npm run simulate -- --replay '${JSON.stringify(history)}'`);
  process.exitCode = 1;
} else {
  const { runs, steps, kills, faults, refusals } = counts;
  for (const [cause, count] of [...refusals].sort((a, b) => b[1] - a[1]))
    console.log(`${String(count).padStart(7)}  ${cause}`);
  console.log(
    `No violation in ${played} histories (seed ${values.seed}): ${runs} runs, ${steps} steps, ${kills} kills, ${faults} faults.`,
  );
  console.log(`${(milliseconds / 1000).toFixed(0)} s, ${(milliseconds / played).toFixed(1)} ms a history.`);
}
