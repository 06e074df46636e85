import { InputError, type Position } from '../source/errors.ts';
import { didYouMean } from '../source/suggest.ts';
import type { RawDict } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { checkSyntax, toText, UnsupportedError } from '../template/index.ts';
import { resolveEarly } from './early.ts';
import { at, holdsTemplate, listAt, mappingsIn, oneOrMany, textAt, written } from './fields.ts';
import { readGathering } from './gathering.ts';
import { checkKeys, checkVariables, readKeywords, SHARED_KEYWORDS } from './keywords.ts';
import { withoutCollection } from './module-names.ts';
import { readRoleEntries } from './roles.ts';
import { excuse, MissingError, type PlayLoading, type Site } from './site.ts';
import { readTasks } from './tasks.ts';
import type { Keywords, Play, Prompt } from './tree.ts';
import { findVarsFile } from './vars-file.ts';

const PLAY_KEYWORDS = [
  ...SHARED_KEYWORDS.filter((key) => !['when', 'notify', 'delegate_to', 'delegate_facts'].includes(key)),
  ...['hosts', 'user', 'order', 'serial', 'strategy', 'force_handlers', 'max_fail_percentage'],
  ...['gather_facts', 'gather_subset', 'gather_timeout', 'fact_path', 'vars_files', 'vars_prompt'],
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

function readPrompts(dict: RawDict): Prompt[] {
  return mappingsIn(listAt(dict, 'vars_prompt'), 'A prompt').map((options) => {
    checkSyntax(options);
    return { name: textAt(options, 'name') ?? '', options, position: at(options) };
  });
}

function readStrategy(dict: RawDict, site: Site): Play['strategy'] {
  const given = toText(resolveEarly(dict.get('strategy') ?? site.play.strategy ?? 'linear', site));
  const name = withoutCollection(given).replace(/^(?:serverscom\.mitogen\.)?mitogen_/, '');
  if (name === 'linear' || name === 'free' || name === 'host_pinned') return name;
  const error = new UnsupportedError(`Baton does not support the strategy "${given}".`, {
    remedy: 'Use linear, free or host_pinned.',
  });
  excuse(error, { ...site, conditional: false }, at(dict, 'strategy'));
  return 'linear';
}

export function unknownHandler(name: string, known: Iterable<string>, position: Position): MissingError {
  return new MissingError(`No handler is named "${name}" or listens to it.`, {
    position,
    remedy: didYouMean(name, known) ?? "Add it to the play's or the role's handlers.",
  });
}

function checkNotifications({ notifications, handlerNames, handlersKnown, errorOnMissingHandler }: PlayLoading): void {
  if (!handlersKnown || errorOnMissingHandler === false) return;
  for (const { name, position, site } of notifications) {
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
  const [serial, order, forceHandlers, maxFailPercentage] = [
    'serial',
    'order',
    'force_handlers',
    'max_fail_percentage',
  ].map((key) => dict.get(key) ?? undefined);
  checkSyntax([hosts, serial ?? null, order ?? null, forceHandlers ?? null, maxFailPercentage ?? null]);

  const idle = !holdsTemplate(hosts) && !outer.play.mayHaveHosts(oneOrMany(hosts).map(written).join(','));
  const [own, inner] = readKeywords(dict, { ...outer, conditional: outer.conditional || idle });
  const user = dict.get('user') ?? undefined;
  if (user !== undefined) own.settings.remote_user ??= user;
  const vars = new Map([own, ...imported.toReversed()].flatMap((keywords) => [...keywords.vars]));
  const site = { ...inner, vars: [] };
  const varsFiles = readVarsFiles(dict, site);
  site.play.vars.push(...varsFiles.filter((file) => file instanceof Map), vars);

  const strategy = readStrategy(dict, site);
  site.play.inStep = strategy === 'linear';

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
    strategy,
    order,
    forceHandlers,
    maxFailPercentage,
    prompts: readPrompts(dict),
    varsFiles,
    gather: await readGathering(dict, site),
    sections: [
      await tasksAt('pre_tasks'),
      [...(await readRoleEntries(listAt(dict, 'roles'), site, 'listed')), ...(await tasksAt('tasks'))],
      await tasksAt('post_tasks'),
    ],
    handlers: await tasksAt('handlers', true),
  };
  for (const load of site.play.pending) await load();
  checkNotifications(site.play);
  return play;
}
