import { type Script, sh } from '../../connection/script.ts';
import type { Payload } from '../../connection/shell.ts';
import type { JsonObject } from '../../source/value.ts';
import type { Outcome, ShellStep, Step, TaskContext } from '../module.ts';
import { runStep } from '../steps.ts';
import { INODE_FORMAT, type Inode, type PathState, parseInode } from './state.ts';

/** One without a script is carried out by the script of another, which does the work of many. */
export interface FileStep extends Step {
  script?: Script | undefined;
  stdin?: Payload | undefined;
}

/** What the file modules register of a path. */
export function pathFields(inode: Inode | undefined): JsonObject {
  if (!inode) return {};
  const { kind, uid, gid, owner, group, mode, size, links } = inode;
  const state = kind === 'link' || kind === 'directory' ? kind : links > 1 ? 'hard' : 'file';
  const names = { owner: owner === 'UNKNOWN' ? String(uid) : owner, group: group === 'UNKNOWN' ? String(gid) : group };
  return { uid, gid, ...names, mode: `0${mode.toString(8).padStart(3, '0')}`, state, size };
}

/** The last step also prints what the path has become, which `applyStep` registers. */
export function thenLook(steps: ShellStep[], path: string): ShellStep[] {
  return steps.map((step, index) =>
    index < steps.length - 1
      ? step
      : {
          ...step,
          script: sh`{ ${step.script}
} || exit; stat -c ${INODE_FORMAT} -- ${path} 2>/dev/null || :`,
        },
  );
}

export async function applyStep({ script, ...step }: FileStep, { shell }: TaskContext): Promise<Outcome> {
  if (!script) return {};
  const printed = await runStep(shell, { ...step, script });
  return { result: pathFields(parseInode(printed.toString().trimEnd().split('\n').at(-1) ?? '')) };
}

/** For steps that could be decided only while the task was under way. */
export async function applyAll(steps: ShellStep[], { path, inode }: PathState, task: TaskContext): Promise<Outcome> {
  let result = pathFields(inode);
  for (const step of thenLook(steps, path)) result = { ...result, ...(await applyStep(step, task)).result };
  return { result, unchanged: steps.length === 0 };
}
