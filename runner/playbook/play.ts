import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { didYouMean } from '../source/suggest.ts';
import { type Raw, type RawDict, Template } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { checkSyntax, toBoolean, UnsupportedError } from '../template/index.ts';
import { at, holdsTemplate, listAt, oneOrMany, textAt, written } from './fields.ts';
import { checkKeys, checkVariables, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { readRoleEntries } from './roles.ts';
import { excuse, MissingError, type PlayLoading, type Site } from './site.ts';
import { readTask, readTasks } from './tasks.ts';
import type { Keywords, Play, Task } from './tree.ts';
import { findVarsFile } from './vars-file.ts';

const PLAY_KEYWORDS = [
  ...SHARED_KEYWORDS.filter((key) => !['when', 'notify', 'delegate_to', 'delegate_facts'].includes(key)),
  ...['hosts', 'gather_facts', 'gather_subset', 'serial', 'strategy', 'vars_files'],
  ...['pre_tasks', 'roles', 'tasks', 'post_tasks', 'handlers'],
];

function readVarsFiles(dict: RawDict, site: Site): Play['varsFiles'] {
  const files = oneOrMany(dict.get('vars_files')).map((entry) => {
    const names = oneOrMany(entry);
    checkSyntax(names);
    if (holdsTemplate(names)) return names;
    const path = findVarsFile(names.map(written), site.play.folder, at(dict, 'vars_files'));
    return checkVariables(loadVariables(path), site);
  });
  return files.reverse();
}

async function readGathering(dict: RawDict, site: Site): Promise<Task | undefined> {
  const wanted = dict.get('gather_facts') ?? true;
  if (wanted === false || (typeof wanted === 'string' && !toBoolean(wanted))) return undefined;
  const subset = dict.get('gather_subset');
  const task: RawDict = new Map<string, Raw>([
    ['name', 'Gathering Facts'],
    ['setup', new Map(subset ? [['gather_subset', subset]] : [])],
    ['tags', 'always'],
  ]);
  if (wanted instanceof Template) {
    task.set('vars', new Map([['_baton_gather', wanted]])).set('when', '_baton_gather | bool');
  }
  markOrigin(task, at(dict));
  return (await readTask(task, site)) as Task;
}

export function unknownHandler(name: string, known: Iterable<string>, position: Position): MissingError {
  return new MissingError(`No handler is named "${name}" or listens to it.`, {
    position,
    remedy: didYouMean(name, known) ?? "Add it to the play's or the role's handlers.",
  });
}

function checkNotifications({ notifications, handlerNames, handlersKnown }: PlayLoading): void {
  for (const { name, position, site } of handlersKnown ? notifications : []) {
    if (!handlerNames.has(name)) excuse(unknownHandler(name, handlerNames, position), site, position);
  }
}

/** `imported` holds the keywords of the `import_playbook` entries that led here, outermost first. */
export async function readPlay(dict: RawDict, outer: Site, imported: readonly Keywords[]): Promise<Play> {
  checkKeys(dict, PLAY_KEYWORDS, 'a play', 'A playbook is a list of plays, each with "hosts" and its "tasks".');
  const hosts = dict.get('hosts') ?? [];
  if (oneOrMany(hosts).length === 0 || hosts === '') {
    throw new InputError('This play names no hosts.', { position: at(dict), remedy: 'Add "hosts: PATTERN".' });
  }
  const strategy = textAt(dict, 'strategy') ?? 'linear';
  if (!/^(?:ansible\.builtin\.|mitogen_)?linear$/.test(strategy)) {
    throw new UnsupportedError('Baton supports only the linear strategy.', { position: at(dict, 'strategy') });
  }
  const serial = dict.get('serial') ?? undefined;
  checkSyntax([hosts, serial ?? null]);

  const [own, inner] = readKeywords(dict, outer);
  const vars = new Map([own, ...imported.toReversed()].flatMap((keywords) => [...keywords.vars]));
  const site = { ...inner, vars: [] };
  const varsFiles = readVarsFiles(dict, site);
  site.play.vars.push(...varsFiles.filter((file) => file instanceof Map), vars);

  const tasksAt = (key: string, inHandlers = false) => readTasks(listAt(dict, key), { ...site, inHandlers });
  const play: Play = {
    ...own,
    vars,
    when: imported.flatMap((keywords) => keywords.when),
    tags: [...imported, own].flatMap((keywords) => keywords.tags),
    name: dict.get('name') ?? undefined,
    hosts,
    folder: site.play.folder,
    serial,
    varsFiles,
    gather: await readGathering(dict, site),
    sections: [
      await tasksAt('pre_tasks'),
      [...(await readRoleEntries(listAt(dict, 'roles'), site)), ...(await tasksAt('tasks'))],
      await tasksAt('post_tasks'),
    ],
    handlers: await tasksAt('handlers', true),
  };
  for (const load of site.play.pending) await load();
  checkNotifications(site.play);
  return play;
}
