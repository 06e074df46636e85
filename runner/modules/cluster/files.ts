import { setupPaths } from '../../cluster/distributions/paths.ts';
import type { Distribution } from '../../cluster/distributions/table.ts';
import { parseConfig, renderConfig, withoutSecrets } from '../../cluster/files/config.ts';
import type { HostFacts } from '../../cluster/model.ts';
import type { WantedFiles } from '../../cluster/plan/request.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';

interface State {
  distribution: Distribution;
  installDir: string;
  facts: HostFacts;
  wanted: WantedFiles;
}

type FileStep = Step & ({ path: string; text: string; mode: string } | { folder: string; links: string[] });

const masked = (config: string | undefined) =>
  config === undefined ? '' : renderConfig(withoutSecrets(parseConfig(config, 'config.yaml')));

/** The config, the unit and the links to the binary. */
export const k3sFiles: ActingModule<object, State, FileStep> = {
  async probe(_, task) {
    const run = runOf(task);
    const wanted = run.request.files.get(task.host);
    if (!wanted || !(run.joins(task.host) || run.isIn('restart', task.host))) {
      throw new TaskError(`The plan does not configure ${task.host}.`);
    }
    // No other step of a run touches these files.
    const { host } = run.planned(task.host);
    return {
      distribution: run.settings.distribution,
      installDir: host.settings.installDir,
      facts: factsOf(host),
      wanted,
    };
  },

  decide(_, { distribution, installDir, facts: { files, unlinkedTools }, wanted }) {
    const { config, unit } = setupPaths(distribution);
    const steps: FileStep[] = [];
    if (files.config !== wanted.config) {
      const diff = { path: config, before: masked(files.config), after: masked(wanted.config) };
      steps.push({ summary: `write ${config}`, diff, path: config, text: wanted.config, mode: '0600' });
    }
    if (files.unit !== wanted.unit) {
      const diff = { path: unit, before: files.unit ?? '', after: wanted.unit };
      steps.push({ summary: `write ${unit}`, diff, path: unit, text: wanted.unit, mode: '0644' });
    }
    if (unlinkedTools.length > 0) {
      steps.push({
        summary: `link ${unlinkedTools.join(', ')} to ${distribution.program}`,
        folder: installDir,
        links: unlinkedTools,
      });
    }
    return { steps };
  },

  apply(step, task) {
    const machine = runOf(task).reach(task.host);
    return 'path' in step
      ? machine.writeFile(step.path, step.text, step.mode)
      : machine.linkTools(step.folder, step.links);
  },
};
