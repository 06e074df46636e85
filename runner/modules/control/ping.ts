import { sh } from '../../connection/script.ts';
import type { ShellModule } from '../module.ts';
import { runStep } from '../steps.ts';

export const ping: ShellModule<{ data: string }, unknown> = {
  probe: (_args, { shell }) => runStep(shell, { summary: 'run a command', script: sh`:` }),
  decide: ({ data }) =>
    data === 'crash' ? { steps: [], failure: 'ping was told to crash.' } : { steps: [], result: { ping: data } },
};
