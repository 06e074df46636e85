import { setupPaths, stagedPath } from '../../cluster/distributions/paths.ts';
import type { Distribution } from '../../cluster/distributions/table.ts';
import { parseConfig, renderConfig, withoutSecrets } from '../../cluster/files/config.ts';
import { changesTo, type FileChanges } from '../../cluster/files/extras.ts';
import { guardBinary } from '../../cluster/guards/moment.ts';
import type { HostFacts } from '../../cluster/model.ts';
import type { WantedFiles } from '../../cluster/plan/request.ts';
import { serviceOf } from '../../cluster/remote/init/table.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step } from '../module.ts';
import { factsOf, runOf } from './context/run.ts';

interface State {
  distribution: Distribution;
  installDir: string;
  facts: HostFacts;
  wanted: WantedFiles;
  changes: FileChanges;
  upgrades: boolean;
}

type Change =
  | { kind: 'write'; path: string; text: string; mode: string }
  | { kind: 'remove'; path: string }
  | { kind: 'swap'; binary: string }
  | { kind: 'link'; folder: string; names: string[] };

type FileStep = Step & Change;

const masked = (config: string | undefined) =>
  config === undefined ? '' : renderConfig(withoutSecrets(parseConfig(config, 'config.yaml')));

/** Any of these files may hold a secret, so a diff is shown only where one is given. */
function write(path: string, text: string, mode: string, diff?: { before: string; after: string }): FileStep {
  return { kind: 'write', summary: `write ${path}`, path, text, mode, diff: diff && { path, ...diff } };
}

/** The config, the unit and the other files that are text. The roles upload and download the rest. */
export const k3sFiles: ActingModule<object, State, FileStep> = {
  async probe(_, task) {
    const run = runOf(task);
    const wanted = run.request.files.get(task.host);
    const joins = run.joins(task.host);
    if (!wanted || !(joins || run.isIn('rewrite', task.host)))
      throw new TaskError(`The plan does not configure ${task.host}.`);
    const { distribution } = run.settings;
    const { host } = run.planned(task.host);
    const upgrades = run.isIn('stage', task.host);
    if (!joins && !task.check) {
      const version = upgrades
        ? await run.reach(task.host).versionOf(stagedPath(factsOf(host).binary.path))
        : undefined;
      const sight = await run.guarded(task, (now) => (upgrades ? guardBinary(now.view, now.host, version) : undefined));
      run.beforeRewrite.set(task.host, sight.host);
    }
    const facts = factsOf(host);
    const changes = changesTo(facts, wanted, distribution, run.isIn('evict', task.host));
    return { distribution, installDir: host.settings.installDir, facts, wanted, changes, upgrades };
  },

  decide(_, { distribution, installDir, facts, wanted, changes, upgrades }) {
    const { config, fileList } = setupPaths(distribution);
    const { file: unit, mode } = serviceOf(distribution, facts);
    const { files, unlinkedTools: names, binary } = facts;
    const steps = changes.missing.flatMap(({ path, content }) =>
      'text' in content ? write(path, content.text, '0600') : [],
    );
    if (files.config !== wanted.config) {
      steps.push(write(config, wanted.config, '0600', { before: masked(files.config), after: masked(wanted.config) }));
    }
    // Another installer's unit may hold the token.
    const before = facts.foreign ? '' : (files.unit ?? '');
    if (files.unit !== wanted.unit) steps.push(write(unit, wanted.unit, mode, { before, after: wanted.unit }));
    steps.push(...changes.obsolete.map((path): FileStep => ({ kind: 'remove', summary: `delete ${path}`, path })));
    if (changes.list !== undefined) steps.push(write(fileList, changes.list, '0600'));
    if (upgrades) steps.push({ kind: 'swap', summary: `replace ${binary.path}`, binary: binary.path });
    if (names.length > 0) {
      steps.push({
        kind: 'link',
        summary: `link ${names.join(', ')} to ${distribution.program}`,
        folder: installDir,
        names,
      });
    }
    return { steps };
  },

  apply(step, task) {
    const machine = runOf(task).reach(task.host);
    switch (step.kind) {
      case 'write':
        return machine.writeFile(step.path, step.text, step.mode);
      case 'remove':
        return machine.removeFile(step.path);
      case 'swap':
        // By rename, since another installer may have made it a link to a file named after its version.
        return machine.moveFile(stagedPath(step.binary), step.binary);
      case 'link':
        return machine.linkTools(step.folder, step.names);
    }
  },
};
