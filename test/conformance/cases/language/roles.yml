hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  how often a role runs:
    files:
      roles/base/tasks/main.yml: [debug: { msg: "<<base {{ p | default('') }}>>" }]
      roles/base/tasks/other.yml: [debug: { msg: <<other>> }]
      roles/again/meta/main.yml: { allow_duplicates: true }
      roles/again/tasks/main.yml: [debug: { msg: <<again>> }]
      roles/one/meta/main.yml: { dependencies: [base, again] }
      roles/two/meta/main.yml: { dependencies: [base, again, { role: base, p: two }] }
    playbook:
      - {
          hosts: a,
          gather_facts: false,
          roles:
            [
              one,
              two,
              base,
              { role: base, p: 1 },
              { role: base, p: 1 },
              { role: base, vars: { p: 2 } },
              { role: base, tags: t },
            ],
        }
      - { hosts: web, gather_facts: false, roles: [{ role: one, when: inventory_hostname == 'a' }, two] }
      - hosts: a
        gather_facts: false
        roles: [base]
        tasks:
          - import_role: { name: base }
          - include_role: { name: base }
          - include_role: { name: one }
          - include_role: { name: one }
          - include_role: { name: base, tasks_from: other, allow_duplicates: false }
          - include_role: { name: base, tasks_from: other, allow_duplicates: false }
          - { include_role: { name: base }, loop: [1, 2], vars: { p: "{{ item }}" } }
      - { hosts: a, gather_facts: false, roles: [base], tasks: [include_role: { name: base, allow_duplicates: false }] }
  includes and imports:
    files:
      say.yml: [debug: { msg: "<<{{ word | default(item | default('-')) }}>>" }]
      set.yml: [set_fact: { done: "{{ mark }}" }, debug: { msg: "<<after {{ mark }}>>" }]
      web.yml: [debug: { msg: <<web>> }]
      db.yml: [debug: { msg: <<db>> }]
      fail.yml: [{ name: Fail, fail: {} }]
      empty.yml: ""
      chooser.yml: [import_tasks: "{{ which }}.yml"]
      nest/outer.yml: [{ include_tasks: inner.yml, loop: [x, y], loop_control: { loop_var: inner } }]
      nest/inner.yml: [debug: { msg: "<<{{ item }}{{ inner }}>>" }]
      roles/r/tasks/main.yml:
        [debug: { msg: "<<{{ d }} {{ v }}>>" }, { debug: { msg: x }, changed_when: true, notify: h }]
      roles/r/defaults/other.yml: { d: other }
      roles/r/vars/other.yml: { v: other }
      roles/r/handlers/other.yml: [{ name: h, debug: { msg: <<other handler>> } }]
      sub/book.yml:
        [
          {
            hosts: web,
            gather_facts: false,
            vars: { word: own },
            tasks: [debug: { msg: "<<{{ word }} {{ playbook_dir | basename }}>>" }],
          },
        ]
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { include_tasks: say.yml, loop: [1, 2, 3], when: item != 2 }
          - { include_tasks: say.yml, when: false }
          - { include_tasks: say.yml, loop: [] }
          - include_tasks: "{{ group_names[0] }}.yml"
          - include_tasks: empty.yml
          - { import_tasks: set.yml, when: done | default(0) != 1, vars: { mark: 1 } }
          - { include_tasks: set.yml, when: done != 2, vars: { mark: 2 } }
          - { include_tasks: nest/outer.yml, loop: [1, 2] }
          - { include_tasks: chooser.yml, vars: { which: web } }
          - { include_tasks: chooser.yml, vars: { which: db } }
          - { include_tasks: say.yml, run_once: true, vars: { word: once } }
          - include_tasks: { file: fail.yml, apply: { ignore_errors: true } }
          - block: [{ include_tasks: fail.yml, ignore_errors: true }]
            rescue: [debug: { msg: <<an include keeps its keywords>> }]
          - include_role: { name: r, defaults_from: other, vars_from: other.yml, handlers_from: other }
      - { import_playbook: sub/book.yml, vars: { word: imported }, when: inventory_hostname == 'a' }
    trace: false
  argument specs:
    files:
      roles/r/meta/argument_specs.yml:
        argument_specs:
          main:
            short_description: Summary
            options:
              port: { type: int, required: true }
              mode: { choices: [x, y], default: x }
              on_off: { type: bool }
              ratio: { type: float }
              names: { type: list, elements: int }
              tree:
                type: dict
                options: { leaf: { type: str, required: true }, twig: { aliases: [sprig] }, bud: {} }
                mutually_exclusive: [[twig, bud]]
          other: { options: { text: { type: str, required: true } } }
      roles/r/tasks/main.yml: []
      roles/r/tasks/other.yml: []
      roles/inline/meta/main.yml: { argument_specs: { main: { options: { port: { type: int } } } } }
      try.yml:
        - block:
            [
              {
                include_role: { name: r },
                vars:
                  {
                    port: "{{ item.port | default(1) }}",
                    mode: "{{ item.mode | default('x') }}",
                    on_off: "{{ item.on_off | default(true) }}",
                    ratio: "{{ item.ratio | default(1) }}",
                    names: "{{ item.names | default([]) }}",
                    tree: "{{ item.tree | default({'leaf': 1}) }}",
                  },
              },
              debug: { msg: "<<fits {{ item }}>>" },
            ]
          rescue: [debug: { msg: "<<{{ ansible_failed_result.argument_errors | length }} against {{ item }}>>" }]
    playbook:
      - hosts: a
        gather_facts: false
        roles: [{ role: r, port: "80" }, inline]
        tasks:
          - block: [include_role: { name: r }]
            rescue: [debug: { msg: "<<{{ ansible_failed_result.validate_args_context | dictsort | map('first') }}>>" }]
          - include_role: { name: r, rolespec_validate: false }
          - { include_role: { name: r, tasks_from: other }, vars: { text: 1 } }
          - block: [{ include_role: { name: r, tasks_from: other }, vars: { text: ~ } }]
            rescue: [debug: { msg: <<null>> }]
          - include_tasks: try.yml
            loop:
              - { port: x }
              - { port: 1.5 }
              - { port: true }
              - { port: ~ }
              - { mode: z }
              - { mode: ~ }
              - { on_off: "yes" }
              - { on_off: maybe }
              - { ratio: "1e3" }
              - { ratio: [] }
              - { names: "1,2" }
              - { names: [1, x] }
              - { names: {} }
              - { tree: word }
              - { tree: {} }
              - { tree: { leaf: 1, root: 1 } }
              - { tree: { leaf: 1, sprig: 1 } }
              - { tree: { leaf: 1, twig: 1, bud: 1 } }
          - {
              validate_argument_spec: { argument_spec: { n: { type: int } }, provided_arguments: { n: 1 } },
              register: r,
            }
          - debug: { msg: "<<{{ r.msg }}>>" }
      - { hosts: a, gather_facts: false, roles: [{ role: inline, stranger: 1 }] }
  collections:
    env: { ANSIBLE_COLLECTIONS_PATH: installed }
    files:
      collections/ansible_collections/near/by/roles/r/tasks/main.yml: [debug: { msg: <<beside the playbook>> }]
      installed/ansible_collections/my/things/roles/r/meta/main.yml: { dependencies: [dep] }
      installed/ansible_collections/my/things/roles/r/tasks/main.yml:
        - {
            name: Names,
            debug: { msg: "<<{{ role_name }} {{ ansible_role_name }} {{ ansible_collection_name }}>>" },
            changed_when: true,
            notify: ["my.things.r : h", "r : i"],
          }
      installed/ansible_collections/my/things/roles/r/handlers/main.yml:
        [{ name: h, debug: { msg: x } }, { name: i, debug: { msg: x } }]
      installed/ansible_collections/my/things/roles/dep/tasks/main.yml: [debug: { msg: <<of the collection>> }]
      installed/ansible_collections/my/things/playbooks/book.yml: [{ hosts: a, gather_facts: false, roles: [dep] }]
      roles/dep/tasks/main.yml: [debug: { msg: <<of the project>> }]
    playbook:
      - { hosts: a, gather_facts: false, roles: [my.things.r, near.by.r, dep] }
      - { hosts: a, gather_facts: false, collections: [my.things], tasks: [import_role: { name: dep }] }
      - import_playbook: my.things.book
  keywords that pass through imports:
    files:
      run.yml: [{ name: Run, command: "true" }]
      fail.yml: [{ name: Fail, command: "false", register: r }]
      say.yml: [debug: { msg: "<<{{ inventory_hostname }}>>" }]
      roles/r/tasks/main.yml:
        [{ name: Change, command: printenv WORD, register: r, notify: h }, debug: { msg: "<<{{ r.stdout }}>>" }]
      roles/r/handlers/main.yml:
        [
          { name: h, command: printenv WORD, register: s, failed_when: false },
          { name: i, listen: h, debug: { msg: "<<{{ s.stdout | default('skipped') }}>>" } },
        ]
    playbook:
      - hosts: web
        gather_facts: false
        roles: [{ role: r, environment: { WORD: role }, when: s is undefined }]
        tasks:
          - { import_tasks: run.yml, changed_when: false }
          - { import_tasks: fail.yml, failed_when: false, ignore_errors: true }
          - { import_tasks: fail.yml, until: r.attempts > 1, retries: 1, delay: 0, ignore_errors: true }
          - debug: { msg: "<<{{ r.attempts | default('none') }}>>" }
          - { import_tasks: run.yml, register: outer }
          - debug: { msg: "<<{{ outer is defined }}>>" }
          - { import_tasks: say.yml, run_once: true }
          - { import_tasks: run.yml, notify: own }
          - { include_tasks: say.yml, register: included }
          - debug: { msg: "<<{{ included.changed }} {{ included.include }}>>" }
          - block: [include_tasks: run.yml, include_role: { name: r }]
            environment: { WORD: block }
            when: inventory_hostname == 'a'
        handlers: [{ name: own, debug: { msg: <<own>> } }]
