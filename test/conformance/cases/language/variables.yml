hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  precedence:
    args: [-e, v15=extra]
    inventory: "a v5=host v4=host v3=host v6=host\n[all:vars]\nansible_connection=local\nv2=group\nv3=group\nv4=group\n"
    files:
      group_vars/all.yml: { v3: group_vars, v4: group_vars }
      host_vars/a.yml: { v5: host_vars, v6: host_vars }
      file.yml: { v7: vars_files, v8: vars_files }
      roles/r/defaults/main.yml: { v1: defaults, v2: defaults }
      roles/r/vars/main.yml: { v8: role, v9: role, entry: role }
      roles/r/vars/more.yml: { v11: include_vars, v12: include_vars }
      roles/r/tasks/main.yml:
        - set_fact: { v12: set_fact, v13: set_fact }
        - include_vars: more.yml
        - { include_tasks: show.yml, vars: { v14: include, v15: include } }
      roles/r/tasks/show.yml:
        - block:
            - debug:
                { msg: "<<{{ [v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, entry, fact] }}>>" }
              vars: { v10: task, v11: task }
          vars: { v9: block, v10: block }
    playbook:
      - hosts: a
        gather_facts: false
        vars: { v6: play, v7: play }
        vars_files: [file.yml]
        pre_tasks:
          - set_fact: { fact: set_fact }
          - debug: { msg: "<<{{ [v1, v8, v13 is defined, entry] }}>>" }
        roles: [{ role: r, v13: parameter, v14: parameter, vars: { entry: entry, fact: entry } }]
        tasks: [debug: { msg: "<<{{ [v1, v8, v13, v14 is defined, entry] }}>>" }]
      - { hosts: a, gather_facts: false, tasks: [debug: { msg: "<<{{ [v1 is defined, v6, v11, v12] }}>>" }] }
  what roles see of each other:
    files:
      roles/one/defaults/main.yml: { d: one, only_one: 1 }
      roles/one/vars/main.yml: { v: one }
      roles/one/tasks/main.yml:
        &show [
          debug:
            {
              msg: "<<{{ role_name }} {{ [d, v, p | default('-'), f | default('-'), only_two | default('-'), t | default('-')] }}>>",
            },
        ]
      roles/two/defaults/main.yml: { d: two, only_two: 2 }
      roles/two/vars/main.yml: { v: two }
      roles/two/tasks/main.yml: *show
      roles/outer/meta/main.yml: { dependencies: [{ role: one, p: dependency }] }
      roles/outer/defaults/main.yml: { d: outer }
      roles/outer/vars/main.yml: { v: outer }
      roles/outer/tasks/main.yml:
        - debug: { msg: "<<outer {{ [d, v, p | default('-'), only_one] }}>>" }
        - include_role: { name: two }
        - import_role: { name: two }
      t.yml: [{ debug: { msg: "<<{{ f }} {{ t }}>>" }, vars: { t: task } }]
    playbook:
      - { hosts: a, gather_facts: false, roles: [one, two], tasks: [debug: { msg: "<<{{ d }} {{ v }}>>" }] }
      - { hosts: a, gather_facts: false, roles: [{ role: outer, p: outer }] }
      - hosts: a
        gather_facts: false
        tasks:
          - set_fact: { f: fact }
          - debug: { msg: "<<{{ only_one is defined }} {{ only_two is defined }}>>" }
          - { include_role: { name: one }, vars: { v: include, f: include } }
          - debug: { msg: "<<{{ only_one is defined }}>>" }
          - { import_role: { name: two }, vars: { v: import, f: import } }
          - block: [include_role: { name: one }, import_role: { name: two }]
            vars: { v: block, t: block }
          - include_role: { name: one, public: true }
          - debug: { msg: "<<{{ only_one is defined }} {{ d }} {{ v }}>>" }
          - { import_tasks: t.yml, vars: { f: import, t: import } }
          - { include_tasks: t.yml, vars: { f: include, t: include } }
      - hosts: a
        gather_facts: false
        tasks: [import_role: { name: two, public: false }, debug: { msg: "<<{{ only_two is defined }}>>" }]
  magic variables:
    args: [--limit, web, -u, ops]
    files:
      roles/dep/tasks/main.yml: &show
        - debug:
            msg: >-
              <<{{ role_name }} {{ ansible_role_name }} {{ role_path | basename }} {{ ansible_collection_name | default('-', true) }}
              {{ ansible_parent_role_names | default('-') }} {{ ansible_role_names | sort }} {{ ansible_play_role_names | unique }}
              {{ ansible_dependent_role_names }} {{ role_names | unique }} {{ ansible_search_path | map('relpath', playbook_dir) }}>>
      roles/r/meta/main.yml: { dependencies: [dep] }
      roles/r/tasks/main.yml: [include_role: { name: inner }]
      roles/inner/tasks/main.yml: *show
    playbook:
      - name: Magic {{ 1 + 1 }}
        hosts: all
        gather_facts: false
        vars: { mine: "{{ 1 + 1 }}" }
        roles: [r]
        tasks:
          - debug:
              {
                msg: "<<{{ inventory_hostname_short }} {{ group_names }} {{ groups | dictsort }} {{ inventory_file | basename }} {{ inventory_dir == playbook_dir }}>>",
              }
          - debug:
              {
                msg: "<<{{ ansible_play_name }} {{ ansible_play_hosts_all }} {{ play_hosts }} {{ ansible_limit }} {{ ansible_inventory_sources | map('basename') }}>>",
              }
          - debug:
              {
                msg: "<<{{ ansible_diff_mode }} {{ ansible_verbosity }} {{ ansible_version.major }} {{ ansible_version.full is version('2.19', 'ge') }}>>",
              }
          - debug:
              {
                msg: "<<{{ ansible_user }} {{ ansible_ssh_user }} {{ ansible_host }} {{ ansible_ssh_host }} {{ ansible_connection }} {{ ansible_port | default('-') }}>>",
              }
          - {
              debug:
                {
                  msg: "<<{{ ansible_port | default('-') }} {{ ansible_become | default('-') }} {{ ansible_become_user | default('-') }}>>",
                },
              port: 2222,
              become: true,
              become_user: root,
            }
          - debug:
              {
                msg: "<<{{ vars.inventory_hostname }} {{ 'mine' in vars }} {{ hostvars.c.mine is defined }} {{ hostvars.c.ansible_host is defined }} {{ hostvars.c.group_names }}>>",
              }
  include_vars:
    files:
      vars/one.yml: { a: 1, derived: "{{ a + 1 }}", m: { x: 1 } }
      vars/two.json: '{"m": {"y": 2}}'
      vars/many/a.yml: { last: a, from_a: 1 }
      vars/many/b.yaml: { last: b }
      vars/many/sub/c.yml: { last: c }
      vars/many/z.yml: { last: z }
      vars/odd/a.yml: { last: odd }
      vars/odd/notes.txt: { last: notes }
      vars/empty.yml: ""
      roles/r/vars/Linux.yml: { last: role }
      roles/r/tasks/main.yml: [{ include_vars: "{{ item }}", with_first_found: ["{{ nothing }}.yml", Linux.yml] }]
    playbook:
      - hosts: web
        gather_facts: false
        vars: { seen: "{{ r.ansible_included_var_files | map('basename') }}" }
        tasks:
          - { include_vars: one.yml, register: r }
          - debug: { msg: "<<{{ derived }} {{ seen }} {{ r.ansible_facts | dictsort }} {{ hostvars.a.a }}>>" }
          - include_vars: { file: two.json, hash_behaviour: merge }
          - include_vars: empty.yml
          - debug: { msg: "<<{{ m }}>>" }
          - { include_vars: { dir: vars/many }, register: r }
          - debug: { msg: "<<{{ last }} {{ seen }}>>" }
          - { include_vars: { dir: vars/many, depth: 1, ignore_files: [z.yml], name: under }, register: r }
          - debug: { msg: "<<{{ under | dictsort }} {{ seen }}>>" }
          - { include_vars: { dir: vars/many, files_matching: "^[ac]" }, register: r }
          - debug: { msg: "<<{{ seen }}>>" }
          - { include_vars: { dir: vars/odd }, ignore_errors: true }
          - include_vars: { dir: vars/odd, ignore_unknown_extensions: true }
          - debug: { msg: "<<{{ last }}>>" }
          - include_vars: { dir: vars/odd, extensions: [yml, txt] }
          - debug: { msg: "<<{{ last }}>>" }
          - { include_vars: "{{ 'none' }}.yml", ignore_errors: true }
          - include_role: { name: r }
          - debug: { msg: "<<{{ last }}>>" }
  vars_files and vars_prompt:
    args: [-e, given=extra]
    files:
      vars/a.yml: { own: of a }
      vars/other.yml: { own: other }
      common.yml: { next: second }
      second.yml: { chained: true }
    playbook:
      - hosts: web
        gather_facts: false
        vars: { asked: play, word: fallback }
        vars_prompt:
          - { name: asked, prompt: What, default: "{{ word }}" }
          - { name: given, private: false }
          - { name: hashed, default: secret, encrypt: sha512_crypt, salt: abcdefgh }
        vars_files: [common.yml, "{{ next }}.yml", ["{{ inventory_hostname }}.yml", other.yml]]
        tasks: [debug: { msg: "<<{{ asked }} {{ given }} {{ own }} {{ chained }} {{ hashed[:3] }}>>" }]
  a prompt without a terminal or a default:
    playbook:
      [{ hosts: a, gather_facts: false, vars_prompt: [name: password], tasks: [debug: { msg: "<<{{ password }}>>" }] }]
    differs:
      reason: Without a terminal, a prompt that has no default is an error before the run. Ansible takes the text "None" for the answer.
      baton: { exit: error, said.a: absent, recap.a: absent }
  text from a host stays text:
    playbook:
      - hosts: a
        gather_facts: false
        tasks:
          - { shell: "printf %s '{' '{ 7 * 7 }' '}'", register: r }
          - set_fact: { kept: "{{ r.stdout }}" }
          - add_host: { name: x, kept: "{{ kept }}" }
          - {
              debug: { msg: "<<{{ item }} {{ hostvars.x.kept }} {{ wrapped }}>>" },
              with_items: "{{ [kept] }}",
              vars: { wrapped: "{{ item }}" },
            }
