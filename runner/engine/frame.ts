import { holdsTemplate, written } from '../playbook/fields.ts';
import { isSelected, tagsIn } from '../playbook/tags.ts';
import type { Condition, Keywords, Play, Role, RoleUse, Settings } from '../playbook/tree.ts';
import type { Raw, RawDict } from '../source/value.ts';
import type { RunOptions } from './options.ts';

/** All that a task inherits from what encloses it. Lists of variables have the highest precedence first. */
export interface Frame {
  conditions: readonly Condition[];
  tags: Keywords['tags'];
  /** True where tags no longer select: in handlers and inside `for_hosts`. */
  everyTag: boolean;
  settings: Settings;
  environment: readonly Raw[];
  includeVars: readonly RawDict[];
  roleParameters: readonly RawDict[];
  taskVars: readonly RawDict[];
  roleVars: readonly RawDict[];
  roleDefaults: readonly RawDict[];
  /** Innermost first. */
  roles: readonly Role[];
  /** Those that led here by `include_role` or `import_role`, innermost first. */
  parentRoles: readonly Role[];
  includeDepth: number;
}

const above = (upper: readonly RawDict[], lower: readonly RawDict[]) => [
  ...upper.filter((layer) => layer.size > 0),
  ...lower,
];

/** `evaluate` is asked only if a tag is still a template. */
export function isChosen({ tags, everyTag }: Frame, options: RunOptions, evaluate = (raw: Raw) => raw): boolean {
  return everyTag || isSelected((holdsTemplate(tags) ? tagsIn(evaluate(tags)) : tags).map(written), options);
}

export function playFrame(play: Play, { anyErrorsFatal, noLog }: RunOptions): Frame {
  const { when, tags, environment } = play;
  const settings = {
    ...(anyErrorsFatal && { any_errors_fatal: true }),
    ...(noLog && { no_log: true }),
    ...play.settings,
  };
  const variables = { includeVars: [], roleParameters: [], taskVars: [], roleVars: [], roleDefaults: [] };
  return {
    conditions: when,
    tags,
    everyTag: false,
    settings,
    environment,
    ...variables,
    roles: [],
    parentRoles: [],
    includeDepth: 0,
  };
}

export function enter(frame: Frame, keywords: Keywords): Frame {
  return {
    ...frame,
    conditions: [...frame.conditions, ...keywords.when],
    tags: [...frame.tags, ...keywords.tags],
    settings: { ...frame.settings, ...keywords.settings },
    environment: [...frame.environment, ...keywords.environment],
    taskVars: above([keywords.vars], frame.taskVars),
  };
}

export function enterRole(frame: Frame, use: RoleUse): Frame {
  return {
    ...enter(frame, use),
    roleParameters: above([use.parameters], frame.roleParameters),
    roleVars: above(use.role.vars, frame.roleVars),
    roleDefaults: above(use.role.defaults, frame.roleDefaults),
    roles: [use.role, ...frame.roles],
    parentRoles: [...frame.roles.slice(0, use.origin === 'dependency' ? 0 : 1), ...frame.parentRoles],
  };
}

/** The keywords on an include are its own. Only its variables and `no_log` reach what it includes. */
export function enterInclude(frame: Frame, include: Keywords, item?: RawDict): Frame {
  const { no_log } = include.settings;
  return {
    ...frame,
    settings: no_log === undefined ? frame.settings : { ...frame.settings, no_log },
    includeVars: above(item ? [item, include.vars] : [include.vars], frame.includeVars),
    includeDepth: frame.includeDepth + 1,
  };
}
