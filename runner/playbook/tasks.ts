import { InputError } from '../source/errors.ts';
import { validate } from '../source/schema.ts';
import { type Raw, type RawDict, Template, trusted } from '../source/value.ts';
import { loadYaml } from '../source/yaml.ts';
import { UnsupportedError } from '../template/index.ts';
import { type Call, findCall, TASK_KEYWORDS } from './action.ts';
import { checkArguments, readArguments, resolveArguments } from './arguments.ts';
import { at, holdsTemplate, listAt, mappingsIn, oneOrMany, textAt } from './fields.ts';
import { fullNameOf } from './find-role.ts';
import { checkIncludedVars, loadImport, prepareInclude } from './includes.ts';
import { checkKeys, readConditions, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { layered } from './layers.ts';
import { checkLoop, loopKeys, readLoop } from './loop.ts';
import { identify, withoutCollection } from './module-names.ts';
import { excuse, type Site } from './site.ts';
import { checkConditions, checkTemplates } from './syntax.ts';
import type { Arguments, Keywords, Node, Undecided, Unrunnable } from './tree.ts';

type Common = Omit<Unrunnable, 'kind' | 'error'>;

const BLOCK_KEYWORDS = [...SHARED_KEYWORDS, 'block', 'rescue', 'always'];
const INCLUDE_KEYWORDS = [
  ...['name', 'when', 'tags', 'vars', 'args', 'collections', 'register', 'loop_control'],
  ...['ignore_errors', 'no_log', 'run_once', 'timeout', 'debugger'],
];

const IDLE_ON_IMPORT = ['changed_when', 'failed_when', 'until', 'register', 'retries', 'delay'];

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
    rescue: await readTasks(listAt(dict, 'rescue'), { ...site, conditional: true }),
    always: await readTasks(listAt(dict, 'always'), site),
  };
}

export async function readTask(dict: RawDict, outer: Site): Promise<Node> {
  const call = findCall(dict, outer.play);
  const isImport = withoutCollection(call.name).startsWith('import_');
  const [keywords, inner] = readKeywords(dict, outer, !isImport);
  if (call.key === 'local_action') keywords.settings.delegate_to = 'localhost';
  const common = readCommon(dict, keywords, call);
  if (inner.inHandlers && !isImport) noteHandler(common, inner);
  // A handler may never be notified, and a list may turn out empty.
  const site = inner.inHandlers || common.loop?.source instanceof Template ? { ...inner, conditional: true } : inner;
  const module = trusted(call.name, call.position);
  if (module instanceof Template) return undecided(module, dict, call, common, site);
  try {
    return await readAction(dict, call, common, site, outer.tags);
  } catch (error) {
    return { ...common, kind: 'unrunnable', error: excuse(error, site, call.position) };
  }
}

function undecided(module: Template, dict: RawDict, call: Call, common: Common, site: Site): Undecided {
  checkTemplates(module);
  const load = async (name: string) => {
    const task = await readAction(dict, { ...call, name }, common, site, []);
    if (task.kind === 'module') return task;
    throw new InputError(`A template cannot stand for ${name}.`, { position: call.position, remedy: 'Write it out.' });
  };
  return { ...common, kind: 'undecided', module, load };
}

function readCommon(dict: RawDict, keywords: Keywords, call: Call): Common {
  return {
    ...keywords,
    name: dict.get('name') ?? undefined,
    action: call.name,
    called: call.name,
    loop: readLoop(dict),
    register: textAt(dict, 'register'),
    changedWhen: readConditions(dict, 'changed_when'),
    failedWhen: readConditions(dict, 'failed_when'),
    until: readConditions(dict, 'until'),
    retries: dict.get('retries') ?? undefined,
    delay: dict.get('delay') ?? undefined,
    async: dict.get('async') ?? undefined,
    poll: dict.get('poll') ?? undefined,
    listen: oneOrMany(dict.get('listen')),
  };
}

function noteHandler({ name, listen }: Common, { play, role }: Site): void {
  for (const each of [...oneOrMany(name), ...listen]) {
    if (each instanceof Template) play.handlersKnown = false;
    else play.handlerNames.add(String(each));
  }
  if (!role || typeof name !== 'string') return;
  play.handlerNames.add(`${role.name} : ${name}`).add(`${fullNameOf(role)} : ${name}`);
}

function needInStep(what: string, { play }: Site, call: Call): void {
  if (play.inStep) return;
  throw new UnsupportedError(`${what} acts for all hosts at once, which needs the linear strategy.`, {
    position: call.position,
    remedy: 'Add "strategy: linear" to the play.',
  });
}

/** `outerTags` are those that the task inherits: an include passes on those, and not its own. */
async function readAction(
  dict: RawDict,
  call: Call,
  common: Common,
  site: Site,
  outerTags: Site['tags'],
): Promise<Node> {
  const identity = await identify(call.name, call.position, site);
  const { action, file } = identity;
  const task = { ...common, action };
  const allow = (keywords: string[], what: string, remedy?: string) =>
    checkKeys(dict, [...keywords, call.key, ...(site.inHandlers ? ['listen'] : [])], what, remedy);
  const args = readArguments(dict, call, identity, site.moduleDefaults.get(action));
  if (task.loop) checkLoop(task.loop);
  checkConditions([...task.changedWhen, ...task.failedWhen, ...task.until]);
  checkTemplates([task.retries ?? null, task.delay ?? null, task.async ?? null, task.poll ?? null]);

  switch (action) {
    case 'import_tasks':
    case 'import_role':
      allow([...SHARED_KEYWORDS, ...IDLE_ON_IMPORT, 'args'], action, `Use ${action.replace('import', 'include')}.`);
      if (task.listen.length > 0) throw new InputError('An import cannot listen.', { position: at(dict, 'listen') });
      for (const key of IDLE_ON_IMPORT.filter((each) => dict.has(each))) {
        const error = new InputError(`"${key}" does not pass from an import to its tasks.`, {
          position: at(dict, key),
        });
        site.play.report(error, 'As in Ansible, it has no effect here.');
      }
      checkArguments(args);
      return loadImport(args, task, site);
    case 'include_tasks':
    case 'include_role': {
      const forHosts = dict.get('for_hosts');
      const serial = dict.get('serial');
      if (forHosts === undefined) allow([...INCLUDE_KEYWORDS, ...loopKeys(dict)], action, 'Put it under "apply".');
      else {
        allow(['name', 'when', 'tags', 'vars', 'args', 'no_log', 'for_hosts', 'serial'], 'a task with for_hosts');
        needInStep('for_hosts', site, call);
      }
      checkArguments(args);
      checkTemplates([forHosts ?? null, serial ?? null]);
      const include = prepareInclude(args, { ...site, tags: outerTags }, task.position);
      return { ...task, kind: 'include', forHosts, serial, ...include };
    }
    case 'meta':
      allow([...SHARED_KEYWORDS], 'a meta task');
      checkArguments(args);
      return { ...task, kind: 'meta', command: readCommand(args, call, site) };
    default:
      allow([...TASK_KEYWORDS, ...loopKeys(dict)], 'this task');
      checkArguments(args);
      if (identity.once) needInStep(action, site, call);
      if (action !== 'include_vars') return { ...task, kind: 'module', args, file };
      checkIncludedVars(args, site, call.position);
      return { ...task, kind: 'vars', args };
  }
}

function readCommand(args: Arguments, { position }: Call, { role, inHandlers }: Site): string {
  if (holdsTemplate(args.written)) throw new InputError('meta cannot be a template.', { position });
  const command = String(resolveArguments(args, layered([])).command);
  if (inHandlers && (command === 'flush_handlers' || command === 'end_role')) {
    throw new InputError(`${command} cannot be a handler.`, { position, remedy: 'Move it to the tasks.' });
  }
  if (command === 'end_role' && !role) {
    throw new InputError('end_role is outside any role.', { position, remedy: 'Use end_host or end_play.' });
  }
  return command;
}
