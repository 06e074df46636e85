import { InputError } from '../source/errors.ts';
import { validate } from '../source/schema.ts';
import { type Raw, type RawDict, Template } from '../source/value.ts';
import { loadYaml } from '../source/yaml.ts';
import { checkSyntax } from '../template/index.ts';
import { type Call, findCall, identify, TASK_KEYWORDS, withoutCollection } from './action.ts';
import { checkArguments, readArguments, resolveArguments } from './arguments.ts';
import { at, holdsTemplate, listAt, mappingsIn, oneOrMany, textAt } from './fields.ts';
import { checkIncludedVars, loadImport, prepareInclude } from './includes.ts';
import { checkConditions, checkKeys, readConditions, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { layered } from './layers.ts';
import { checkLoop, loopKeys, readLoop } from './loop.ts';
import { excuse, type Site } from './site.ts';
import type { Keywords, Node, Unrunnable } from './tree.ts';

type Common = Omit<Unrunnable, 'kind' | 'error'>;

const BLOCK_KEYWORDS = [...SHARED_KEYWORDS, 'block', 'rescue', 'always'];
const INCLUDE_KEYWORDS = [
  ...['name', 'when', 'tags', 'vars', 'args', 'collections', 'register', 'loop_control'],
  ...['ignore_errors', 'no_log', 'run_once'],
];

export async function loadTasks(path: string, site: Site): Promise<Node[]> {
  const tasks = loadYaml(path) ?? [];
  if (!Array.isArray(tasks)) {
    throw new InputError('A file of tasks must be a list.', {
      position: { file: path, line: 1, column: 1 },
      remedy: 'Start each task with a dash.',
    });
  }
  validate('tasks', tasks);
  return readTasks(tasks, site);
}

export async function readTasks(tasks: Raw[], site: Site): Promise<Node[]> {
  const nodes: Node[] = [];
  for (const dict of mappingsIn(tasks, 'A task')) {
    const isBlock = dict.has('block') || dict.has('rescue') || dict.has('always');
    nodes.push(await (isBlock ? readBlock(dict, site) : readTask(dict, site)));
  }
  return nodes;
}

async function readBlock(dict: RawDict, outer: Site): Promise<Node> {
  checkKeys(dict, BLOCK_KEYWORDS, 'a block', 'Put it on the tasks inside, or move them to a file and include that.');
  if (outer.inHandlers && (dict.has('rescue') || dict.has('always'))) {
    throw new InputError('A block of handlers cannot have "rescue" or "always".', {
      position: at(dict),
      remedy: 'Move the block to a file, and make the handler an include_tasks.',
    });
  }
  const [keywords, site] = readKeywords(dict, outer);
  return {
    ...keywords,
    kind: 'block',
    tasks: await readTasks(listAt(dict, 'block'), site),
    rescue: await readTasks(listAt(dict, 'rescue'), site),
    always: await readTasks(listAt(dict, 'always'), site),
  };
}

export async function readTask(dict: RawDict, outer: Site): Promise<Node> {
  const call = findCall(dict, outer.play);
  const [keywords, site] = readKeywords(dict, outer);
  if (call.key === 'local_action') keywords.settings.delegate_to = 'localhost';
  const common = readCommon(dict, keywords, call);
  if (site.inHandlers && !withoutCollection(call.name).startsWith('import_')) noteHandler(common, site);
  try {
    return await readAction(dict, call, { ...common, action: identify(call, site.play) }, site);
  } catch (error) {
    return { ...common, kind: 'unrunnable', error: excuse(error, site, call.position) };
  }
}

function readCommon(dict: RawDict, keywords: Keywords, call: Call): Common {
  return {
    ...keywords,
    name: dict.get('name') ?? undefined,
    action: call.name,
    loop: readLoop(dict),
    register: textAt(dict, 'register'),
    changedWhen: readConditions(dict, 'changed_when'),
    failedWhen: readConditions(dict, 'failed_when'),
    until: readConditions(dict, 'until'),
    retries: dict.get('retries') ?? undefined,
    delay: dict.get('delay') ?? undefined,
    listen: oneOrMany(dict.get('listen')),
  };
}

function noteHandler({ name, listen }: Common, { play, role }: Site): void {
  for (const each of [...oneOrMany(name), ...listen]) {
    if (each instanceof Template) play.handlersKnown = false;
    else play.handlerNames.add(String(each));
  }
  if (role && typeof name === 'string') play.handlerNames.add(`${role.name} : ${name}`);
}

async function readAction(dict: RawDict, call: Call, task: Common, site: Site): Promise<Node> {
  const { action } = task;
  const allow = (keywords: string[], what: string, remedy?: string) =>
    checkKeys(dict, [...keywords, call.key, ...(site.inHandlers ? ['listen'] : [])], what, remedy);
  const args = readArguments(dict, call, action);
  if (task.loop) checkLoop(task.loop);
  checkConditions([...task.changedWhen, ...task.failedWhen, ...task.until]);
  checkSyntax([task.retries ?? null, task.delay ?? null]);

  switch (action) {
    case 'import_tasks':
    case 'import_role':
      allow([...SHARED_KEYWORDS, 'args'], action, `Use ${action.replace('import', 'include')}.`);
      if (task.listen.length > 0) throw new InputError('An import cannot listen.', { position: at(dict, 'listen') });
      checkArguments(args, action);
      return loadImport(action, args, task, site);
    case 'include_tasks':
    case 'include_role': {
      const forHosts = dict.get('for_hosts');
      const serial = dict.get('serial');
      if (forHosts === undefined) allow([...INCLUDE_KEYWORDS, ...loopKeys(dict)], action, 'Put it under "apply".');
      else allow(['name', 'when', 'tags', 'vars', 'args', 'no_log', 'for_hosts', 'serial'], 'a task with for_hosts');
      checkArguments(args, action);
      checkSyntax([forHosts ?? null, serial ?? null]);
      return { ...task, kind: 'include', forHosts, serial, ...prepareInclude(action, args, site, task.position) };
    }
    case 'meta':
      allow([...SHARED_KEYWORDS], 'a meta task');
      checkArguments(args, action);
      if (holdsTemplate(args.written)) throw new InputError('meta cannot be a template.', { position: call.position });
      return { ...task, kind: 'meta', command: String(resolveArguments(args, action, layered([])).command) };
    default: {
      allow([...TASK_KEYWORDS, ...loopKeys(dict)], 'this task');
      const module = await site.play.catalogue[action]?.();
      checkArguments(args, action, module?.unresolved);
      if (!module) checkIncludedVars(args, site, call.position);
      return { ...task, kind: module ? 'module' : 'vars', args };
    }
  }
}
