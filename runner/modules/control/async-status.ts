import type { ShellModule } from '../module.ts';
import type { Performed } from '../perform.ts';
import { forget, jobNamed, lookIn, withJob } from './jobs.ts';

const NO_OUTPUT = { stdout: '', stderr: '' };

/** As in Ansible, clearing a job's files away counts as no change. */
export const asyncStatus: ShellModule<{ jid: string; mode: 'status' | 'cleanup' }, Performed> = {
  sequential: true,

  async probe({ jid, mode }, task) {
    const job = jobNamed(jid, task);
    if (mode === 'status')
      return (await lookIn(job, task.shell)) ?? withJob(job, { steps: [], result: NO_OUTPUT }, false);
    if (task.check) return { steps: [], skip: 'Check mode removes no job.' };
    await forget(job, task.shell);
    return { steps: [], result: { ansible_job_id: jid, erased: job.folder } };
  },

  decide: (_args, { steps, ...outcome }) => ({ ...outcome, steps: [], done: steps }),
};
