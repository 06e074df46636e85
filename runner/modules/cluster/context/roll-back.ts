import { setupPaths } from '../../../cluster/distributions/paths.ts';
import { serviceOf } from '../../../cluster/remote/init/table.ts';
import type { TaskContext } from '../../module.ts';
import { runOf } from './run.ts';

/**
 * After a restart that failed, puts back the files that the host ran with. A new binary stays, since it may have
 * changed the data already. Returns whether there was anything to put back.
 */
export async function putFilesBack(task: TaskContext): Promise<boolean> {
  const run = runOf(task);
  const before = run.beforeRewrite.get(task.host);
  const wanted = run.request.files.get(task.host);
  if (!before?.healthy || !before.facts || !wanted) return false;
  const { texts } = before.facts;
  const { config, fileList } = setupPaths(run.settings.distribution);
  const { file: unit, mode } = serviceOf(run.settings.distribution, before.facts);
  const written = new Map([
    [config, wanted.config],
    [unit, wanted.unit],
    ...wanted.extras.flatMap(({ path, restarts, content }) =>
      restarts && 'text' in content ? [[path, content.text] as const] : [],
    ),
  ]);
  const dropped = (texts.get(fileList) ?? '')
    .split('\n')
    .filter((path) => texts.has(path) && !wanted.extras.some((file) => file.path === path));
  const changed = [...[...written].flatMap(([path, text]) => (texts.get(path) === text ? [] : path)), ...dropped];
  if (changed.length === 0) return false;

  const machine = run.reach(task.host);
  for (const path of [...changed, fileList]) {
    const text = texts.get(path);
    await (text === undefined
      ? machine.removeFile(path)
      : machine.writeFile(path, text, path === unit ? mode : '0600'));
  }
  await run.restart(task.host, () => machine.systemctl('restart'));
  return true;
}
