// Runs a whole playbook, and reads from its output what the two runners both say.
import { join } from 'node:path';
import { replaceAll } from './answers.ts';
import { collectObservations, installObservers, observerCall } from './observation.ts';
import { fillFolder } from './runners.ts';
import { textOf } from './verbatim.ts';

const RESULT = /^(ok|changed|failed|fatal|unreachable|skipping): \[([^\] ]+)/;
const BANNER = /^(?:TASK|RUNNING HANDLER) \[(.*)\]/;

export function recapOf(stdout: string) {
  const rows = [...stdout.matchAll(/^(\S+) +: (ok=.*)$/gm)];
  const counts = (text) => [...text.matchAll(/(\w+)=(\d+)/g)].map(([, name, count]) => [name, Number(count)]);
  return Object.fromEntries(rows.map(([, host, text]) => [host, Object.fromEntries(counts(text))]));
}

/** Each `<<text>>` under a result that is not a failure; with `trace`, also each result but the skipped ones. */
function saidIn(stdout: string, { ordered, trace }) {
  const said = [];
  let [task, speaker] = [];
  for (const line of stdout.split('\n')) {
    const [, word, host] = RESULT.exec(line) ?? [];
    task = BANNER.exec(line)?.[1] ?? task;
    if (host) speaker = ['ok', 'changed'].includes(word) ? host : undefined;
    else if (/^[^\s}]/.test(line)) speaker = undefined;
    if (host && trace && word !== 'skipping') {
      said.push([host, `${task}: ${/UNREACHABLE!/.test(line) ? 'unreachable' : word.replace('fatal', 'failed')}`]);
    }
    if (!speaker || host) continue;
    // Ansible prints a message as a JSON string.
    const unescaped = (text) => (/^ +"/.test(line) && line.includes('"msg": "') ? JSON.parse(`"${text}"`) : text);
    for (const [, text] of line.matchAll(/<<(.*?)>>/g)) said.push([speaker, unescaped(text)]);
  }
  if (ordered) return said.map((entry) => entry.join(': '));
  const hosts = [...new Set(said.map(([host]) => host))].sort();
  return Object.fromEntries(hosts.map((host) => [host, said.filter(([by]) => by === host).map(([, text]) => text)]));
}

function inventoryOf(file, { inventory, written }) {
  if (inventory === false) return {};
  if (inventory === undefined) return { 'hosts.ini': file.hosts.join('\n') };
  return { [typeof inventory === 'string' ? 'hosts.ini' : 'hosts.yml']: textOf(written.inventory) };
}

export async function answerPlaybook({ lab, runner, vars, replacementsIn }, file, each) {
  const hosts = Object.values(lab.hosts);
  const folder = join(lab.dir, `playbook-${each.id}`);
  const replacements = replacementsIn(folder);
  const inventory = inventoryOf(file, each);
  await fillFolder(folder, [file, each, { files: { ...inventory, 'site.yml': textOf(each.written.playbook) } }]);
  const observe = (moment) => Promise.all(hosts.map((host) => host.sh(observerCall(each, moment))));
  await Promise.all(hosts.map((host) => installObservers(host, [each])));
  await observe('setup');

  const args = [
    ...['site.yml', ...Object.keys(inventory).flatMap((name) => ['-i', name])],
    ...(Object.keys(vars).length > 0 ? ['-e', JSON.stringify(vars)] : []),
    ...(each.ordered ? ['--forks', '1'] : []),
    ...(each.args ?? []).map(String),
  ];
  const answer = {};
  let note = '';
  for (const run of each.runs) {
    const options = { cwd: folder, env: each.env, stdin: each.stdin };
    const { status, stdout, output } = await runner.play(lab, run === 'check' ? [...args, '--check'] : args, options);
    const recap = recapOf(stdout);
    // The runners number bad input in different ways, and then there is no recap.
    const exit = status === 0 || (Object.keys(recap).length > 0 && status !== 1) ? status : 'error';
    answer[run] = { exit, said: saidIn(stdout, each), recap, files: {}, ...(each.observe && { observed: {} }) };
    note += output.slice(-3000);
    await observe(run);
  }
  for (const host of hosts) {
    const seen = await collectObservations(host, replacements);
    for (const run of each.runs) {
      for (const [key, value] of Object.entries(await seen(each, run))) answer[run][key][host.name] = value;
    }
  }
  return { answer: replaceAll(answer, replacements), note };
}
