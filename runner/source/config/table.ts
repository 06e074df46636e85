/** Ansible's settings that bear on a run, by the names that `ansible-config` gives them. Any other is passed over. */

export interface Types {
  text: string;
  flag: boolean;
  number: number;
  path: string;
  /** Joined by commas. */
  list: string[];
  /** Paths joined by colons. */
  folders: string[];
  /** Paths joined by commas. */
  files: string[];
}

export interface Setting<Type extends keyof Types = keyof Types> {
  type: Type;
  /** Environment variables and keys of ansible.cfg, highest precedence first. A bare key is in [defaults]. */
  sources: string[];
  /** Ansible's default, as it would be written. */
  usual?: string;
  /** The values, or items between commas, that Baton can honour, if it cannot honour all. */
  only?: string[];
  /** What to do in place of any other value. */
  remedy?: string;
  /** Given if any other value is only warned of: what then happens. */
  warning?: string;
}

const setting = <Type extends keyof Types>(type: Type, sources: string, more: Partial<Setting<Type>> = {}) =>
  ({ type, sources: sources.split(' '), ...more }) satisfies Setting<Type>;
const flag = (sources: string, usual = 'false') => setting('flag', sources, { usual });
const only = (sources: string, values: string[], remedy = 'Correct it, or remove it.') =>
  setting('text', sources, { usual: values[0] ?? '', only: values, remedy });
const without = (sources: string, values: string[], warning: string) =>
  setting('text', sources, { usual: values[0] ?? '', only: values, warning });

const STRATEGIES = ['', 'mitogen_'].flatMap((prefix) => ['linear', 'free', 'host_pinned'].map((name) => prefix + name));

export const SETTINGS = {
  ANSIBLE_HOME: setting('path', 'ANSIBLE_HOME home', { usual: '~/.ansible' }),
  DEFAULT_HOST_LIST: setting('files', 'ANSIBLE_INVENTORY inventory', { usual: '/etc/ansible/hosts' }),
  INVENTORY_IGNORE_EXTS: setting(
    'list',
    'ANSIBLE_INVENTORY_IGNORE inventory.ignore_extensions inventory_ignore_extensions',
    { usual: '.pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry' },
  ),
  INVENTORY_IGNORE_PATTERNS: setting(
    'list',
    'ANSIBLE_INVENTORY_IGNORE_REGEX inventory.ignore_patterns inventory_ignore_patterns',
  ),
  DEFAULT_ROLES_PATH: setting('folders', 'ANSIBLE_ROLES_PATH roles_path', {
    usual: '{{ ANSIBLE_HOME }}/roles:/usr/share/ansible/roles:/etc/ansible/roles',
  }),
  COLLECTIONS_PATHS: setting('folders', 'ANSIBLE_COLLECTIONS_PATH collections_path collections_paths', {
    usual: '{{ ANSIBLE_HOME }}/collections:/usr/share/ansible/collections',
  }),
  DEFAULT_MODULE_PATH: setting('folders', 'ANSIBLE_LIBRARY library', {
    usual: '{{ ANSIBLE_HOME }}/plugins/modules:/usr/share/ansible/plugins/modules',
  }),
  PLAYBOOK_DIR: setting('path', 'ANSIBLE_PLAYBOOK_DIR playbook_dir'),

  DEFAULT_TRANSPORT: only('ANSIBLE_TRANSPORT transport', ['ssh', 'smart', 'paramiko', 'local']),
  DEFAULT_REMOTE_USER: setting('text', 'ANSIBLE_REMOTE_USER remote_user'),
  DEFAULT_REMOTE_PORT: setting('number', 'ANSIBLE_REMOTE_PORT remote_port'),
  DEFAULT_PRIVATE_KEY_FILE: setting('path', 'ANSIBLE_PRIVATE_KEY_FILE private_key_file'),
  DEFAULT_TIMEOUT: setting('number', 'ANSIBLE_SSH_TIMEOUT ANSIBLE_TIMEOUT ssh_connection.timeout timeout', {
    usual: '10',
  }),
  HOST_KEY_CHECKING: flag(
    'ANSIBLE_SSH_HOST_KEY_CHECKING ANSIBLE_HOST_KEY_CHECKING ssh_connection.host_key_checking host_key_checking',
    'true',
  ),
  SSH_ARGS: setting('text', 'ANSIBLE_SSH_ARGS ssh_connection.ssh_args'),
  SSH_COMMON_ARGS: setting('text', 'ANSIBLE_SSH_COMMON_ARGS ssh_connection.ssh_common_args'),
  SSH_EXTRA_ARGS: setting('text', 'ANSIBLE_SSH_EXTRA_ARGS ssh_connection.ssh_extra_args'),
  DEFAULT_ASK_PASS: flag('ANSIBLE_ASK_PASS ask_pass'),
  CONNECTION_PASSWORD_FILE: setting('path', 'ANSIBLE_CONNECTION_PASSWORD_FILE connection_password_file'),

  DEFAULT_BECOME: flag('ANSIBLE_BECOME privilege_escalation.become'),
  DEFAULT_BECOME_METHOD: only('ANSIBLE_BECOME_METHOD privilege_escalation.become_method', ['sudo']),
  DEFAULT_BECOME_USER: setting(
    'text',
    'ANSIBLE_SUDO_USER ANSIBLE_BECOME_USER sudo_become_plugin.user privilege_escalation.become_user',
    { usual: 'root' },
  ),
  DEFAULT_BECOME_EXE: setting(
    'text',
    'ANSIBLE_SUDO_EXE ANSIBLE_BECOME_EXE sudo_become_plugin.executable privilege_escalation.become_exe',
  ),
  DEFAULT_BECOME_FLAGS: setting(
    'text',
    'ANSIBLE_SUDO_FLAGS ANSIBLE_BECOME_FLAGS sudo_become_plugin.flags privilege_escalation.become_flags',
  ),
  DEFAULT_BECOME_ASK_PASS: flag('ANSIBLE_BECOME_ASK_PASS privilege_escalation.become_ask_pass'),
  BECOME_PASSWORD: setting('text', 'ANSIBLE_SUDO_PASS ANSIBLE_BECOME_PASS sudo_become_plugin.password'),
  BECOME_PASSWORD_FILE: setting('path', 'ANSIBLE_BECOME_PASSWORD_FILE become_password_file'),

  DEFAULT_VAULT_PASSWORD_FILE: setting('path', 'ANSIBLE_VAULT_PASSWORD_FILE vault_password_file'),
  DEFAULT_VAULT_IDENTITY_LIST: setting('list', 'ANSIBLE_VAULT_IDENTITY_LIST vault_identity_list'),
  DEFAULT_VAULT_IDENTITY: setting('text', 'ANSIBLE_VAULT_IDENTITY vault_identity', { usual: 'default' }),
  DEFAULT_VAULT_ENCRYPT_IDENTITY: setting('text', 'ANSIBLE_VAULT_ENCRYPT_IDENTITY vault_encrypt_identity'),
  DEFAULT_VAULT_ID_MATCH: flag('ANSIBLE_VAULT_ID_MATCH vault_id_match'),
  DEFAULT_ASK_VAULT_PASS: flag('ANSIBLE_ASK_VAULT_PASS ask_vault_pass'),
  VAULT_ENCRYPT_SALT: setting('text', 'ANSIBLE_VAULT_ENCRYPT_SALT vault_encrypt_salt'),
  EDITOR: setting('text', 'ANSIBLE_EDITOR EDITOR editor', { usual: 'vi' }),

  DEFAULT_FORKS: setting('number', 'ANSIBLE_FORKS forks'),
  DEFAULT_STRATEGY: only('ANSIBLE_STRATEGY strategy', STRATEGIES),
  DEFAULT_GATHERING: only('ANSIBLE_GATHERING gathering', ['implicit', 'explicit', 'smart']),
  DEFAULT_HASH_BEHAVIOUR: only('ANSIBLE_HASH_BEHAVIOUR hash_behaviour', ['replace', 'merge']),
  DEFAULT_MANAGED_STR: setting('text', 'ansible_managed', { usual: 'Ansible managed' }),
  ANY_ERRORS_FATAL: flag('ANSIBLE_ANY_ERRORS_FATAL any_errors_fatal'),
  DEFAULT_FORCE_HANDLERS: flag('ANSIBLE_FORCE_HANDLERS force_handlers'),
  ERROR_ON_MISSING_HANDLER: flag('ANSIBLE_ERROR_ON_MISSING_HANDLER error_on_missing_handler', 'true'),
  INJECT_FACTS_AS_VARS: flag('ANSIBLE_INJECT_FACT_VARS inject_facts_as_vars', 'true'),
  DEFAULT_PRIVATE_ROLE_VARS: flag('ANSIBLE_PRIVATE_ROLE_VARS private_role_vars'),
  DEFAULT_NO_LOG: flag('ANSIBLE_NO_LOG no_log'),
  TASK_TIMEOUT: setting('number', 'ANSIBLE_TASK_TIMEOUT task_timeout', { usual: '0' }),
  TAGS_RUN: setting('list', 'ANSIBLE_RUN_TAGS tags.run'),
  TAGS_SKIP: setting('list', 'ANSIBLE_SKIP_TAGS tags.skip'),
  DIFF_ALWAYS: flag('ANSIBLE_DIFF_ALWAYS diff.always'),
  DEFAULT_VERBOSITY: setting('number', 'ANSIBLE_VERBOSITY verbosity', { usual: '0' }),
  DEFAULT_MODULE_NAME: setting('text', 'module_name', { usual: 'command' }),
  DEFAULT_MODULE_ARGS: setting('text', 'ANSIBLE_MODULE_ARGS module_args'),

  DEFAULT_EXECUTABLE: only(
    'ANSIBLE_EXECUTABLE executable',
    ['/bin/sh'],
    'Give "executable" to the shell tasks that need it.',
  ),
  DEFAULT_JINJA2_EXTENSIONS: only('ANSIBLE_JINJA2_EXTENSIONS jinja2_extensions', [
    'jinja2.ext.do',
    'jinja2.ext.loopcontrols',
  ]),
  VARIABLE_PRECEDENCE: only('ANSIBLE_PRECEDENCE precedence', []),
  PLAYBOOK_VARS_ROOT: only(
    'ANSIBLE_PLAYBOOK_VARS_ROOT playbook_vars_root',
    ['top'],
    'Keep group_vars beside the inventory.',
  ),
  VARIABLE_PLUGINS_ENABLED: only(
    'ANSIBLE_VARS_ENABLED vars_plugins_enabled',
    ['host_group_vars'],
    'Keep the variables in group_vars and host_vars, encrypted with baton vault if they are secret.',
  ),
  YAML_FILENAME_EXTENSIONS: only(
    'ANSIBLE_YAML_FILENAME_EXT yaml_valid_extensions',
    [],
    'Name the files .yml, .yaml or .json.',
  ),
  TRANSFORM_INVALID_GROUP_CHARS: only(
    'ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS force_valid_group_names',
    ['never', 'ignore'],
    'Write the names of the groups with underscores.',
  ),
  HOST_PATTERN_MISMATCH: only('ANSIBLE_HOST_PATTERN_MISMATCH inventory.host_pattern_mismatch', ['warning', 'ignore']),
  DUPLICATE_YAML_DICT_KEY: only('ANSIBLE_DUPLICATE_YAML_DICT_KEY duplicate_dict_key', ['warn', 'ignore']),
  FACTS_MODULES: only('ANSIBLE_FACTS_MODULES facts_modules', ['smart', 'setup'], 'Call the other modules in tasks.'),
  BECOME_ALLOW_SAME_USER: setting(
    'flag',
    'ANSIBLE_BECOME_ALLOW_SAME_USER privilege_escalation.become_allow_same_user',
    {
      usual: 'false',
      only: ['false'],
      remedy: 'Remove it.',
    },
  ),
  SSH_EXECUTABLE: only(
    'ANSIBLE_SSH_EXECUTABLE ssh_connection.ssh_executable',
    ['ssh', '/usr/bin/ssh'],
    'Say what the program adds in ssh_config or ssh_args.',
  ),
  SSH_PRIVATE_KEY: only('ANSIBLE_PRIVATE_KEY', [], 'Add the key to ssh-agent, or name its file with --private-key.'),
  SSH_PKCS11_PROVIDER: only(
    'ANSIBLE_PKCS11_PROVIDER ssh_connection.pkcs11_provider',
    [],
    'Add the token to ssh-agent with ssh-add -s.',
  ),

  CACHE_PLUGIN: without('ANSIBLE_CACHE_PLUGIN fact_caching', ['memory'], 'Facts last for one run.'),
  DEFAULT_LOG_PATH: without('ANSIBLE_LOG_PATH log_path', [], 'No log is written: pipe the output to tee.'),
  DEFAULT_VARS_PLUGIN_PATH: without('ANSIBLE_VARS_PLUGINS vars_plugins', [], 'Plugins there set no variables.'),
} satisfies Record<string, Setting>;
