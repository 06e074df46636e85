hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  serial and order:
    ordered: true
    trace: false
    inventory: "[all:vars]\nansible_connection=local\n[g]\nd\nb\ne\na\nc\n"
    playbook:
      - {
          hosts: all,
          gather_facts: false,
          serial: [1, 50%],
          tasks: &say [debug: { msg: "<<{{ ansible_play_batch }} {{ ansible_play_hosts_all }}>>" }],
        }
      - { hosts: all, gather_facts: false, serial: "{{ n }}", vars: { n: 3 }, order: sorted, tasks: *say }
      - { hosts: all, gather_facts: false, order: reverse_sorted, tasks: *say }
      - { hosts: all, gather_facts: false, order: reverse_inventory, serial: 10%, tasks: *say }
      - { hosts: all, gather_facts: false, serial: 2, tasks: [{ debug: { msg: <<once>> }, run_once: true }] }
  ending hosts, batches, plays and roles:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: Change, debug: { msg: x }, changed_when: true, notify: h }
          - block: [{ meta: end_host, when: inventory_hostname == 'a' }]
            always: [debug: { msg: <<always>> }]
          - meta: noop
          - debug: { msg: "<<{{ ansible_play_hosts }}>>" }
        handlers: [{ name: h, debug: { msg: <<handler>> } }]
      - {
          hosts: all,
          gather_facts: false,
          serial: 2,
          tasks: [debug: { msg: <<batch>> }, meta: end_batch, debug: { msg: <<not here>> }],
        }
      - {
          hosts: all,
          gather_facts: false,
          serial: 2,
          tasks: [debug: { msg: <<play>> }, meta: end_play, debug: { msg: <<not here>> }],
        }
      - {
          hosts: all,
          gather_facts: false,
          tasks: [{ meta: end_play, when: inventory_hostname == 'b' }, debug: { msg: <<the first host decides>> }],
        }
      - { hosts: all, gather_facts: false, roles: [outer], tasks: [debug: { msg: <<after the role>> }] }
    files:
      roles/outer/tasks/main.yml:
        - include_role: { name: inner }
        - debug: { msg: <<outer>> }
        - include_tasks: end.yml
        - debug: { msg: "<<end of outer {{ ansible_play_batch }}>>" }
      roles/outer/tasks/end.yml: [{ meta: end_role, when: inventory_hostname == 'b' }]
      roles/inner/tasks/main.yml:
        - block: [{ meta: end_role, when: inventory_hostname == 'a' }]
          always: [debug: { msg: <<inner always>> }]
        - debug: { msg: <<end of inner>> }
  a free host does not wait for the others:
    playbook:
      - hosts: web
        gather_facts: false
        strategy: free
        tasks:
          - {
              name: Wait,
              shell: "until [ -e {{ playbook_dir }}/done ]; do sleep 0.05; done",
              when: inventory_hostname == 'a',
              timeout: 30,
            }
          - { name: Include, include_tasks: more.yml }
          - { name: Once, debug: { msg: <<once>> }, run_once: true }
          - { name: Tell, command: "touch {{ playbook_dir }}/done", throttle: 1, notify: h }
        handlers: [{ name: h, debug: { msg: <<handler>> } }]
      - hosts: all
        gather_facts: false
        strategy: ansible.builtin.free
        tasks:
          - block: [{ name: Fail, fail: {}, when: inventory_hostname != 'c' }]
            rescue: [{ name: Again, fail: {}, when: inventory_hostname == 'a' }]
          - debug: { msg: <<end>> }
    trace: false
    files: { more.yml: [debug: { msg: <<more>> }] }
  a pinned host goes through the play before the next starts:
    ordered: true
    trace: false
    playbook:
      [
        {
          hosts: all,
          gather_facts: false,
          strategy: host_pinned,
          tasks: [debug: { msg: <<1>> }, debug: { msg: <<2>> }],
        },
      ]
  run_once and delegation:
    files: { host_vars/c.yml: { mine: of c }, host_vars/a.yml: { mine: of a, ansible_host: a.test } }
    playbook:
      - hosts: web
        gather_facts: false
        tasks:
          - { name: Once, command: "echo {{ inventory_hostname }}", run_once: true, register: r }
          - { name: Fact, set_fact: { first: "{{ inventory_hostname }}" }, run_once: true }
          - { name: Skipped once, debug: { msg: x }, run_once: true, when: inventory_hostname == 'b', register: s }
          - debug: { msg: "<<{{ r.stdout }} {{ first }} {{ s is skipped }} {{ hostvars.c.first is defined }}>>" }
          - {
              debug: { msg: "<<{{ inventory_hostname }} {{ mine | default('none') }} {{ ansible_host }}>>" },
              delegate_to: c,
            }
          - { name: Kept, set_fact: { kept: 1 }, delegate_to: c }
          - {
              name: Given,
              set_fact: { given: "{{ inventory_hostname }}" },
              delegate_to: c,
              delegate_facts: true,
              run_once: true,
            }
          - {
              name: Each,
              set_fact: { each: "{{ item }}" },
              delegate_to: "{{ item }}",
              delegate_facts: true,
              loop: [b, c],
              run_once: true,
            }
          - { name: Stranger, set_fact: { strange: 1 }, delegate_to: nowhere }
          - debug:
              {
                msg: "<<{{ kept }} {{ hostvars.c.kept is defined }} {{ given is defined }} {{ hostvars.c.given }} {{ each | default('none') }}>>",
              }
          - { name: Local, local_action: command echo local, register: r }
          - { name: Omitted, debug: { msg: "<<{{ r.stdout }}>>" }, delegate_to: "{{ omit }}" }
    differs:
      reason: In a delegated task, `ansible_host` is always that of the task's own host. Ansible gives the delegate's if the host has none.
      baton: { said.b.3: b none b }
  hosts and groups that a run adds:
    files: { group_vars/made.yml: { from_file: made }, group_vars/parent.yml: { inherited: parent } }
    playbook:
      - hosts: web
        gather_facts: false
        tasks:
          - {
              name: Add,
              add_host: { name: "{{ item }}", groups: "made, other", ansible_connection: local, n: 1.0 },
              loop: [x, "y:2222"],
              register: r,
            }
          - {
              debug:
                {
                  msg: "<<{{ r.changed }} {{ r.results[0].add_host | dictsort | map('first') }} {{ r.results[0].add_host.groups }}>>",
                },
              run_once: true,
            }
          - { name: Add again, add_host: name=x groups=made ansible_connection=local }
          - { name: Add a variable, add_host: { hostname: c, colour: red } }
          - { name: Group, group_by: { key: "by {{ inventory_hostname }}", parents: parent }, register: r }
          - { name: Group again, group_by: "key=by-{{ inventory_hostname }} parents=parent" }
          - debug:
              {
                msg: "<<{{ group_names }} {{ inherited }} {{ r.add_group }} {{ r.changed }} {{ groups.made }} {{ ansible_play_hosts }} {{ hostvars.c.colour }}>>",
              }
          - { name: Name, set_fact: { next: by-b } }
          - meta: refresh_inventory
      - hosts: made
        gather_facts: false
        tasks:
          [debug: { msg: "<<{{ group_names }} {{ n }} {{ from_file }} {{ ansible_ssh_port | default('none') }}>>" }]
      - { hosts: "{{ hostvars.a.next }}", gather_facts: false, tasks: [debug: { msg: <<chosen>> }] }
    differs:
      reason: A host that `add_host` names does not appear in `ansible_play_hosts` of the running play, which it is no part of.
      baton:
        said.a.9: "['by-a', 'parent', 'web'] parent by-a True ['x', 'y'] ['a', 'b'] red"
        said.b.3: "['by-b', 'parent', 'web'] parent by-b True ['x', 'y'] ['a', 'b'] red"
  check mode:
    runs: [check]
    playbook:
      - hosts: a
        gather_facts: false
        tasks:
          - { name: Skipped, command: "true", notify: h }
          - { name: Forced, command: echo ran, check_mode: false, register: r, notify: h }
          - debug: { msg: "<<{{ r.stdout }} {{ ansible_check_mode }}>>" }
          - { debug: { msg: "<<{{ ansible_check_mode }}>>" }, check_mode: false }
          - { name: Ignored, fail: {}, ignore_errors: "{{ ansible_check_mode }}" }
          - { name: Add, add_host: { name: x } }
          - { name: Group, group_by: { key: g } }
          - { name: Ping, ping: {} }
          - { name: Until, command: "true", register: r, until: r.rc == 0, retries: 1, delay: 0 }
          - { name: Async, command: "true", async: 5, poll: 1, ignore_errors: true }
        handlers: [{ name: h, debug: { msg: <<handler>> } }]
