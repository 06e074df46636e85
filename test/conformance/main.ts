// `main.ts replay|record [NAME...] [--only TEXT] [--changed]`. See docs/conformance.md.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inLab, runToEnd } from '../lab/support/in-lab.ts';
import { fetchAnsible } from './support/ansible-root.ts';
import { needsHosts } from './support/ask.ts';
import { selectCases } from './support/cases.ts';
import { ANSIBLE, BATON } from './support/runners.ts';

const COMMANDS = {
  replay: ['npx', 'vitest', 'run', '--project', 'conformance'],
  record: ['npx', 'tsx', join(import.meta.dirname, 'support/record.ts')],
};

const options = { only: { type: 'string' }, changed: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [action, ...names] = positionals;
const recording = action === 'record';
const selection = { ...values, names, slow: recording || names.length > 0 || process.env.BATON_LAB_FULL === '1' };
process.env.BATON_CASES = JSON.stringify(selection);

const chosen = selectCases(selection);
if (chosen.length === 0) throw new Error('No case was chosen.');
if (recording) fetchAnsible();
const onHosts = chosen.filter(({ cases }) => needsHosts(cases));
for (const { file } of onHosts) await (await import('./support/twin.ts')).fetchFor(recording ? ANSIBLE : BATON, file);
const command = [...COMMANDS[action], ...(!recording && names.length > 0 ? ['replay.test'] : [])];
process.exitCode = await (onHosts.length > 0 ? inLab(command) : runToEnd(command, process.env));
