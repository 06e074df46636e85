import { randomInt } from 'node:crypto';
import { type Script, sh } from '../../connection/script.ts';
import type { Reply, Shell } from '../../connection/shell.ts';
import { toText, variable } from '../../template/index.ts';
import { expanded } from '../expand.ts';
import type { ShellStep, TaskContext } from '../module.ts';
import type { Performed } from '../perform.ts';
import { failureOf, giveUp, runStep } from '../steps.ts';

/**
 * A task with `async`. Its folder on the host has N.sh and N.in for each script until the job ends, N.out, N.err and
 * N.rc for each that ran, and at last `end`, which holds 0 unless the time ran out.
 */
export interface Job {
  id: string;
  folder: string;
}

/** Either how to judge the replies that the host has kept, or the result of work that is done in Baton. */
interface Memory {
  judge?(replies: Reply[]): Performed;
  performed?: Performed;
}

const MISSING = 3;
const RUNNING = 4;
const memories = new Map<string, Memory>();

export function jobNamed(id: string, { vars }: TaskContext): Job {
  return { id, folder: `${toText(variable('ansible_async_dir', vars) ?? '~/.ansible_async')}/${id}` };
}

export const newJob = (task: TaskContext) => jobNamed(`j${randomInt(1e11, 1e12)}.${process.pid}`, task);

export const remember = ({ id }: Job, memory: Memory) => void memories.set(id, memory);

export function withJob({ id, folder }: Job, performed: Performed, finished = true): Performed {
  const result = { ...performed.result, ansible_job_id: id, results_file: folder, started: true, finished };
  return { ...performed, result };
}

export const outOfTime = (job: Job) => withJob(job, { steps: [], failure: 'The job took longer than "async" allows.' });

const RUN_SCRIPTS = sh`
for script in "$1"/*.sh; do
  stem=\${script%.sh}
  sh "$script" <"$stem.in" >"$stem.out" 2>"$stem.err"
  status=$?
  echo $status >"$stem.rc"
  [ $status = 0 ] || exit 0
done`;

/** BusyBox's `timeout` ends only its own child, hence the last line. */
const SUPERVISE = sh`
timeout -s KILL "$2" sh -c "$3" sh "$1"
status=$?
rm -f "$1"/*.sh "$1"/*.in
echo $status >"$1/ending" && mv "$1/ending" "$1/end"
[ $status = 0 ] || kill -s KILL 0`;

/** Starts the scripts in a session of their own, which outlives the connection and the run. */
export async function detach(job: Job, steps: readonly ShellStep[], seconds: number, shell: Shell): Promise<void> {
  const folder = expanded(job.folder);
  const run = (script: Script, stdin?: ShellStep['stdin']) =>
    runStep(shell, { summary: 'start a background job', script, stdin });
  const store = (name: string, stdin: ShellStep['stdin']) =>
    run(sh`umask 077; mkdir -p ${folder} && cat >${folder}/${name}`, stdin);
  await Promise.all(
    steps.flatMap(({ script, stdin }, index) => {
      const stem = String(index).padStart(6, '0');
      return [store(`${stem}.sh`, `${script.text}\n`), store(`${stem}.in`, stdin)];
    }),
  );
  await run(sh`
command -v setsid && command -v timeout || ${giveUp('"async" needs the programs setsid and timeout.')}
setsid sh -c ${SUPERVISE.text} sh ${folder} ${Math.ceil(seconds)} ${RUN_SCRIPTS.text} </dev/null >/dev/null 2>&1 &`);
}

/** For a job that an earlier run started. */
function judgePlainly(replies: Reply[]): Performed {
  const last = replies.at(-1) as Reply;
  const result = {
    rc: last.status,
    stdout: last.stdout.toString().trimEnd(),
    stderr: last.stderr.toString().trimEnd(),
  };
  const steps = [{ summary: 'run a background job' }];
  return { steps, result, ...(last.status !== 0 && { failure: failureOf('run a background job', last) }) };
}

/** What a job came to, or undefined while it runs. */
export async function lookIn(job: Job, shell: Shell): Promise<Performed | undefined> {
  const { judge, performed } = memories.get(job.id) ?? { judge: judgePlainly };
  if (!judge) return performed && withJob(job, performed);
  const folder = expanded(job.folder);
  const state = await shell.run({ script: sh`cd ${folder} || exit ${MISSING}; cat end || exit ${RUNNING}; echo *.rc` });
  if (state.status === RUNNING) return undefined;
  if (state.status !== 0) return withJob(job, { steps: [], failure: 'could not find job' });
  const [status, ...files] = state.stdout.toString().trim().split(/\s/);
  if (status !== '0') return outOfTime(job);
  const replies = files.map((file) => {
    const stem = sh`${folder}/${file.replace(/\.rc$/, '')}`;
    return shell.run({ script: sh`cat ${stem}.out; cat ${stem}.err >&2; read -r status <${stem}.rc; exit "$status"` });
  });
  return withJob(job, judge(await Promise.all(replies)));
}

export async function forget(job: Job, shell: Shell): Promise<void> {
  memories.delete(job.id);
  await runStep(shell, { summary: 'remove the files of a job', script: sh`rm -rf -- ${expanded(job.folder)}` });
}
