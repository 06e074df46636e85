import { loadPlaybooks } from '../../../runner/engine/load.ts';
import { runPlaybooks } from '../../../runner/engine/run.ts';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { resolvePlaybookPath } from '../../../runner/playbook/load.ts';

// kill-after.ts PLAYBOOK LIMIT STEP: runs the real engine, and dies without warning once STEP has been taken.
// The command's own output names a step only when its whole task is over, which is too late for this.

const [playbook, limit, fatalStep] = process.argv.slice(2);
const options = {
  limit,
  extraVars: new Map([['k3s_handoff', 'auto']]),
  check: false,
  diff: false,
  tags: [],
  skipTags: [],
  become: false,
  verbosity: 0,
  invocation: { playbook, limit, flags: [] },
  signal: new AbortController().signal,
};

let begun = false;
function emit(event) {
  const ended = event.type === 'result' && event.reports.some(({ steps }) => steps.includes(fatalStep));
  const nextBegins = begun && event.type === 'progress' && !event.text.startsWith('waiting for');
  if (ended || nextBegins) process.kill(process.pid, 'SIGKILL');
  begun ||= event.type === 'progress' && event.text === fatalStep;
}

const playbooks = await loadPlaybooks([resolvePlaybookPath(playbook)], options, emit);
process.exitCode = await runPlaybooks(playbooks, loadInventory(['inventory.yml']), options, emit);
