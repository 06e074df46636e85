// Runs all the module cases of a file in one playbook.
import { join } from 'node:path';
import { replaceAll } from './answers.ts';
import { collectObservations, installObservers, observerCall } from './observation.ts';
import { BATON, fillFolder, report, reportsIn } from './runners.ts';
import { toYaml } from './verbatim.ts';

/** Prose, timings, and what the status already says. */
const NOT_FIELDS = `msg invocation diff warnings deprecations exception start end delta elapsed
  changed failed skipped skip_reason`.split(/\s+/);
const BAD_INPUT = 1;

function tasksOf(each, runner) {
  const observe = (moment) => ({ [runner.script]: observerCall(each, moment) });
  const tasks = each.refusal ? [{ fail: { msg: 'refused' } }] : (each.written.tasks?.items ?? [each.written.task]);
  const last = each.refusal ? { ...tasks[0], register: 'result' } : tasks.at(-1).clone();
  last.set?.('register', 'result');
  const once = (run) => [
    { block: [...tasks.slice(0, -1), last], check_mode: String(run === 'check'), ignore_errors: 'true' },
    report(`${each.id}.${run}`, 'result'),
    ...(each.show ? [{ ...report(`${each.id}.${run}.shown`, 'shown'), vars: { shown: each.written.show } }] : []),
    observe(run),
  ];
  return [observe('setup'), ...each.runs.flatMap(once)];
}

function withoutProse(result) {
  const fields = Object.entries(result).filter(([key]) => !NOT_FIELDS.includes(key));
  const items = (value) => value.map((item) => (item?.ansible_loop_var ? itemOf(item) : item));
  const itemOf = (item) => ({ status: statusOf(item), ...fieldsOf(item) });
  return Object.fromEntries(fields.map(([key, it]) => [key, key === 'results' && Array.isArray(it) ? items(it) : it]));
}

const statusOf = (result) => ['failed', 'skipped', 'changed'].find((status) => result[status]) ?? 'ok';

function fieldsOf(result, wanted?: string[]) {
  if (result.failed) return result.rc === undefined || wanted?.includes('rc') === false ? {} : { rc: result.rc };
  if (!wanted) return withoutProse(result);
  const values = wanted.map((path) => [path, path.split('.').reduce((value, key) => value?.[key], result)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** Baton refuses a whole playbook for one bad task, where Ansible fails that task. So it is made to fail, and no more. */
async function playAll({ lab, runner, vars }, file, cases, folder: string) {
  const play = {
    hosts: file.hosts[0],
    gather_facts: String(file.facts ?? false),
    vars: file.written.vars ?? {},
    tasks: cases.map(({ id }) => ({ import_tasks: `case-${id}.yml` })),
  };
  const files = Object.fromEntries(cases.map((each) => [`case-${each.id}.yml`, toYaml(tasksOf(each, runner))]));
  await fillFolder(folder, [{ files: { ...files, 'site.yml': toYaml([play]) } }]);
  const args = ['site.yml', '-i', `${file.hosts},`, '--diff', '-e', JSON.stringify(vars)];
  const result = await runner.play(lab, args, { cwd: folder });
  const errors =
    runner === BATON && result.status === BAD_INPUT
      ? result.stderr
          .split(/^error:/m)
          .slice(1)
          .join()
      : '';
  const refused = cases.filter((each) => !each.refusal && errors.includes(`case-${each.id}.yml`));
  if (refused.length === 0) return result;
  const marked = cases.map((each) => (refused.includes(each) ? Object.assign(each, { refusal: errors }) : each));
  return playAll({ lab, runner, vars }, file, marked, folder);
}

export async function answerModules(twin, file, cases) {
  const host = twin.lab.hosts[file.hosts[0]];
  const folder = join(twin.lab.dir, 'modules');
  const replacements = twin.replacementsIn(folder);
  await Promise.all([fillFolder(folder, [file, ...cases]), installObservers(host, cases)]);
  const { output } = await playAll(twin, file, cases, folder);
  const reports = reportsIn(output);
  const seen = await collectObservations(host, replacements);

  return cases.map((each) => async () => {
    const [answer, notes] = [{}, []];
    for (const run of each.runs) {
      const [observation, label] = [await seen(each, run), `${each.id}.${run}`];
      if (!observation || !reports.has(label)) throw new Error(`The case was not run:\n${output.slice(-3000)}`);
      const result = JSON.parse(reports.get(label));
      answer[run] = { status: statusOf(result), fields: fieldsOf(result, each.fields), ...observation };
      if (each.show) answer[run].shown = JSON.parse(reports.get(`${label}.shown`) ?? '"error"');
      if (result.failed) notes.push(each.refusal ?? String(result.msg));
    }
    return { answer: replaceAll(answer, replacements), note: [...new Set(notes)].join('\n') };
  });
}
