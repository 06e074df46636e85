// Expression cases need no host. An answer is the value as JSON text, or `error`.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../lab/support/run.ts';
import { inAnsibleRoot } from './ansible-root.ts';
import { batonEvaluator } from './baton-evaluator.ts';
import { ANSIBLE, fillFolder, report, reportsIn } from './runners.ts';
import { toYaml } from './verbatim.ts';

/** One loop asks for every value, since a task for each would cost a process. */
async function ansibleEvaluator(folder: string, cases) {
  const values = { ...report('{{ item }}', "lookup('vars', 'case_' ~ item)"), loop: [] };
  const conditions = cases.flatMap(({ condition }, id) => {
    if (!condition) values.loop.push(String(id));
    const ask = { debug: {}, when: condition, register: 'asked', ignore_errors: 'true' };
    return condition ? [ask, { ...report(String(id), '(asked is not skipped)'), when: 'asked is not failed' }] : [];
  });
  const play = { hosts: 'tick', gather_facts: 'false', vars_files: ['vars.yml'], tasks: [values, ...conditions] };
  await fillFolder(folder, [{ files: { 'site.yml': toYaml([play]) } }]);
  const command = inAnsibleRoot(['ansible-playbook', 'site.yml', '-i', 'tick,', '-c', 'local']);
  const { status, output } = await run(command, { cwd: folder, echo: process.env.BATON_LAB_ECHO === '1' });
  if (status !== 0) throw new Error(`Ansible ended with status ${status}\n${output.slice(-3000)}`);
  const reports = reportsIn(output);
  return (_, id) => ({ answer: reports.get(String(id)) ?? 'error' });
}

export async function answerExpressions(runner, file, cases) {
  const folder = await mkdtemp(join(tmpdir(), 'expressions-'));
  try {
    const values = Object.fromEntries(cases.map(({ template = 'null' }, id) => [`case_${id}`, template]));
    const vars = (file.written.vars?.items ?? []).map(({ key, value }) => [key.value, value]);
    await fillFolder(folder, [file, { files: { 'vars.yml': toYaml({ ...Object.fromEntries(vars), ...values }) } }]);
    const evaluate = runner === ANSIBLE ? await ansibleEvaluator(folder, cases) : batonEvaluator(folder);
    const masked = ({ answer, note }) => ({ answer: answer.replaceAll(folder, '<playbook>'), note });
    return new Map(cases.map((each, id) => [each.name, masked(evaluate(each, id))]));
  } finally {
    await rm(folder, { recursive: true });
  }
}
