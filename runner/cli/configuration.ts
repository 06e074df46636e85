import { resolve } from 'node:path';
import type { RunOptions } from '../engine/options.ts';
import { configured, effective, expandPath } from '../source/config/settings.ts';
import type { RunFlags } from './run.ts';

const MANAGED_FIELDS: Record<string, string> = {
  '{file}': '{{ template_path }}',
  '{host}': '{{ template_host }}',
  '{uid}': '{{ template_uid }}',
  '{{': '{',
  '}}': '}',
};

/** The setting is a Python format and then a strftime format, which come to this template. */
function managedTemplate(format: string): string {
  return format.replace(
    /\{(?:file|host|uid)\}|\{\{|\}\}|%-?[a-zA-Z%]/g,
    (field) => MANAGED_FIELDS[field] ?? `{{ template_mtime.strftime('${field}') }}`,
  );
}

/** A flag beats an ANSIBLE_* variable, which beats ansible.cfg. */
export function configuredOptions(flags: RunFlags) {
  const managed = configured('DEFAULT_MANAGED_STR');
  const modulePath = (flags.modulePath ?? [])
    .flatMap((text) => text.split(':'))
    .map((path) => resolve(expandPath(path)));
  return {
    check: flags.check ?? false,
    diff: flags.diff ?? configured('DIFF_ALWAYS') ?? false,
    tags: [...(configured('TAGS_RUN') ?? []), ...(flags.tags ?? [])],
    skipTags: [...(configured('TAGS_SKIP') ?? []), ...(flags.skipTags ?? [])],
    startAtTask: flags.startAtTask,
    forks: flags.forks ?? (configured('DEFAULT_FORKS') || undefined),
    verbosity: flags.verbose ?? configured('DEFAULT_VERBOSITY') ?? 0,

    connection: flags.connection ?? configured('DEFAULT_TRANSPORT'),
    user: flags.user ?? configured('DEFAULT_REMOTE_USER'),
    port: configured('DEFAULT_REMOTE_PORT'),
    privateKey: flags.privateKey ?? configured('DEFAULT_PRIVATE_KEY_FILE'),
    timeoutSeconds: flags.timeout ?? configured('DEFAULT_TIMEOUT'),
    hostKeyChecking: configured('HOST_KEY_CHECKING'),
    sshArgs: configured('SSH_ARGS'),
    sshCommonArgs: flags.sshCommonArgs ?? configured('SSH_COMMON_ARGS'),
    sshExtraArgs: flags.sshExtraArgs ?? configured('SSH_EXTRA_ARGS'),

    become: flags.become ?? configured('DEFAULT_BECOME') ?? false,
    becomeUser: flags.becomeUser ?? configured('DEFAULT_BECOME_USER'),
    becomeMethod: flags.becomeMethod ?? configured('DEFAULT_BECOME_METHOD'),
    becomeExecutable: configured('DEFAULT_BECOME_EXE'),
    becomeFlags: configured('DEFAULT_BECOME_FLAGS'),

    rolesPath: effective('DEFAULT_ROLES_PATH'),
    collectionsPath: effective('COLLECTIONS_PATHS'),
    libraryPath: [...modulePath, ...(effective('DEFAULT_MODULE_PATH') ?? [])],

    strategy: configured('DEFAULT_STRATEGY'),
    gathering: configured('DEFAULT_GATHERING') as RunOptions['gathering'],
    mergeHashes: configured('DEFAULT_HASH_BEHAVIOUR') === 'merge',
    ansibleManaged: managed && managedTemplate(managed),
    anyErrorsFatal: configured('ANY_ERRORS_FATAL'),
    forceHandlers: flags.forceHandlers ?? configured('DEFAULT_FORCE_HANDLERS'),
    errorOnMissingHandler: configured('ERROR_ON_MISSING_HANDLER'),
    injectFactsAsVars: configured('INJECT_FACTS_AS_VARS'),
    privateRoleVars: configured('DEFAULT_PRIVATE_ROLE_VARS'),
    noLog: configured('DEFAULT_NO_LOG'),
    taskTimeoutSeconds: configured('TASK_TIMEOUT') || undefined,
  };
}
