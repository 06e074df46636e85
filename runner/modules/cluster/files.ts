import { dirname } from 'node:path/posix';
import { setupPaths, TOOL_LINKS } from '../../cluster/distributions/paths.ts';
import { parseConfig, renderConfig, withoutSecrets } from '../../cluster/files/config.ts';
import type { WantedFiles } from '../../cluster/plan/request.ts';
import { wordsOf } from '../../cluster/remote/sections.ts';
import { sh } from '../../connection/script.ts';
import { TaskError } from '../../source/errors.ts';
import { type FileState, probeFile } from '../files/write.ts';
import type { ActingModule, ShellStep } from '../module.ts';
import { runStep } from '../steps.ts';
import { runOf } from './context/run.ts';
import { runAsRoot, writeText } from './context/steps.ts';
import { binaryPath } from './context/wanted-files.ts';

interface State {
  program: string;
  binaryDir: string;
  config: FileState;
  unit: FileState;
  wanted: WantedFiles;
  /** Tools that the host does not have yet. */
  freeNames: string[];
}

const masked = (config: string | undefined) =>
  config === undefined ? '' : renderConfig(withoutSecrets(parseConfig(config, 'config.yaml')));

/** The config, the unit and the links to the binary. */
export const k3sFiles: ActingModule<object, State, ShellStep> = {
  async probe(_, task) {
    const run = runOf(task);
    const { distribution } = run.settings;
    const wanted = run.request.files.get(task.host);
    if (!wanted || !(run.joins(task.host) || run.isIn('restart', task.host))) {
      throw new TaskError(`The plan does not configure ${task.host}.`);
    }
    const shell = run.shell(task.host);
    const binaryDir = dirname(binaryPath(run.planned(task.host).host, run.settings));
    const script = sh`for name in ${TOOL_LINKS}; do
      command -v "$name" >/dev/null || [ -L ${binaryDir}/"$name" ] || [ -e ${binaryDir}/"$name" ] || echo "$name"
    done`;
    const [config, unit, free] = await Promise.all([
      probeFile(shell, setupPaths(distribution).config, task),
      probeFile(shell, setupPaths(distribution).unit, task),
      runStep(shell, { summary: 'look for kubectl', script }),
    ]);
    return { program: distribution.program, binaryDir, wanted, config, unit, freeNames: wordsOf(free.toString()) };
  },

  decide(_, { program, binaryDir, config, unit, wanted, freeNames }) {
    const configDiff = { path: config.path, before: masked(config.bytes?.toString()), after: masked(wanted.config) };
    const unitDiff = { path: unit.path, before: unit.bytes?.toString() ?? '', after: wanted.unit };
    const steps = [
      ...writeText(config, wanted.config, '0600', configDiff),
      ...writeText(unit, wanted.unit, '0644', unitDiff).map((step) => {
        return { ...step, script: sh`${step.script} && systemctl daemon-reload` };
      }),
    ];
    if (freeNames.length > 0) {
      const script = sh`mkdir -p ${binaryDir} && for name in ${freeNames}; do
        ln -s ${program} ${binaryDir}/"$name" || exit
      done`;
      steps.push({ summary: `link ${freeNames.join(', ')} to ${program}`, script });
    }
    return { steps };
  },

  apply: runAsRoot,
};
