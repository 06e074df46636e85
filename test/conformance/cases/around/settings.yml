hosts: []
defaults:
  inventory: "a ansible_connection=local\nb ansible_connection=local\n"
cases:
  ansible.cfg names the inventory and the roles, and the environment and flags beat it:
    inventory: false
    env: { ANSIBLE_BECOME_USER: env, ANSIBLE_FORKS: "3" }
    args: [--forks, 4, --skip-tags, flag]
    files:
      ansible.cfg: |
        [defaults]
        inventory = one.ini, more ; two sources
        roles_path = none:elsewhere
        transport: local
        forks = 2
        gathering = explicit
        pipelining = True
        inventory_ignore_patterns = ^old
        [privilege_escalation]
        become_user = file
        [tags]
        skip = file
      one.ini: "[web]\nw[1:2]\n"
      more/hosts.yml: { web: { hosts: { w3: null }, vars: { from: folder } } }
      more/old-hosts: "[web]\ngone\n"
      more/script: "#!/bin/sh\necho '{\"web\": {\"hosts\": [\"w4\"]}, \"_meta\": {\"hostvars\": {\"w4\": {\"from\": \"{{ 6 * 7 }}\"}}}}'\n"
      more/group_vars/web.yml: { beside: folder }
      elsewhere/far/tasks/main.yml:
        [{ debug: { msg: "<<far {{ from }} {{ beside }} {{ inventory_dir | basename == 'more' }}>>" } }]
    playbook:
      - hosts: web
        roles: [far]
        tasks:
          - debug:
              {
                msg: "<<{{ groups.web | join }} {{ ansible_forks }} {{ ansible_config_file | basename }} {{ ansible_facts | length }}>>",
              }
          - debug:
              {
                msg: "<<{{ lookup('config', 'DEFAULT_BECOME_USER') }} {{ ansible_inventory_sources | map('basename') | join(' ') }}>>",
              }
          - { debug: { msg: <<skipped by the file>> }, tags: file }
          - { debug: { msg: <<skipped by the flag>> }, tags: flag }

  hash_behaviour merges mappings across layers and -e:
    env: { ANSIBLE_HASH_BEHAVIOUR: merge }
    args: [-e, "@vars.yml", -e, '{"m": {"deep": {"e2": 1}}}']
    files:
      vars.yml: { m: { deep: { e1: 1 }, list: [2] } }
      group_vars/all.yml: { m: { group: 1, deep: { group: 1 }, list: [1] } }
    playbook:
      - {
          hosts: a,
          gather_facts: false,
          vars: { m: { play: 1 } },
          tasks: [{ debug: { msg: "<<{{ m | sort }} {{ m.deep | sort }} {{ m.list }}>>" } }],
        }

  force_handlers and a missing handler:
    files:
      ansible.cfg: "[defaults]\nforce_handlers = yes\nerror_on_missing_handler = no\n"
    playbook:
      - hosts: all
        gather_facts: false
        handlers: [{ name: h, debug: { msg: <<handled>> } }]
        tasks:
          - { debug: { msg: <<first>> }, changed_when: true, notify: [h, nobody] }
          - { fail: {}, when: inventory_hostname == 'a' }

  any_errors_fatal and --start-at-task:
    env: { ANSIBLE_ANY_ERRORS_FATAL: "1" }
    args: [--start-at-task, sec*]
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: first, debug: { msg: <<first>> } }
          - { name: second, debug: { msg: <<second>> } }
          - { fail: {}, when: inventory_hostname == 'a' }
          - { debug: { msg: <<after>> } }

  ansible_managed takes its fields:
    files:
      ansible.cfg: "[defaults]\nansible_managed = Managed: 100%% from {file} in %C\n"
      templates/t.j2: "{{ ansible_managed }}"
    playbook:
      - { hosts: a, gather_facts: false, tasks: [{ debug: { msg: "<<{{ lookup('template', 't.j2') }}>>" } }] }
