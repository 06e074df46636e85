hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  order, topics, duplicates and notifying each other:
    playbook:
      - hosts: a
        gather_facts: false
        vars: { unit: web }
        pre_tasks:
          - { name: Pre, debug: { msg: x }, changed_when: true, notify: second }
        roles: [r]
        tasks:
          - { name: Both, debug: { msg: x }, changed_when: true, notify: [second, first, topic] }
          - { name: Unchanged, debug: { msg: x }, notify: never }
          - meta: flush_handlers
          - { name: Twins, debug: { msg: x }, changed_when: true, notify: [twin, shared, "r : own"] }
          - { name: Loop, debug: { msg: x }, changed_when: item == 2, loop: [1, 2], notify: "restart {{ unit }}" }
          - block: [{ name: In a block, debug: { msg: x }, changed_when: true }]
            notify: in block
          - { name: Ignored, fail: {}, changed_when: true, ignore_errors: true, notify: never }
          - { name: Chain, debug: { msg: x }, changed_when: true, notify: chain }
        post_tasks:
          - { name: Post, debug: { msg: x } }
        handlers:
          - { name: first, debug: { msg: <<first>> }, listen: topic }
          - { name: second, debug: { msg: <<second>> } }
          - { name: never, debug: { msg: <<never>> } }
          - { name: twin, debug: { msg: <<twin 1>> } }
          - { name: twin, debug: { msg: <<twin 2>> } }
          - { name: shared, debug: { msg: <<shared by the play>> } }
          - { name: chain, debug: { msg: x }, changed_when: true, notify: [first, after chain] }
          - { name: after chain, debug: { msg: <<after chain>> } }
          - { debug: { msg: <<nameless>> }, listen: [topic, other] }
          - { name: "restart {{ unit }}", debug: { msg: <<templated>> } }
          - block: [{ name: in block, debug: { msg: <<in block>> } }]
      - hosts: a
        gather_facts: false
        post_tasks: [{ name: Last, debug: { msg: x }, changed_when: true, notify: late }]
        handlers:
          - { name: early, debug: { msg: <<too late>> } }
          - { name: late, debug: { msg: x }, changed_when: true, notify: early }
    files:
      roles/r/tasks/main.yml: [{ name: Role, debug: { msg: x }, changed_when: true, notify: own }]
      roles/r/handlers/main.yml:
        - { name: own, debug: { msg: "<<own in {{ role_name }}>>" }, listen: topic }
        - { name: shared, debug: { msg: <<shared by the role>> } }
  includes, conditions and flushes:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - {
              name: Change,
              debug: { msg: x },
              changed_when: inventory_hostname != 'c',
              notify: [included, imported, guarded, once],
            }
          - { meta: flush_handlers, when: inventory_hostname == 'a' }
          - debug: { msg: <<between>> }
          - include_role: { name: late }
          - include_role: { name: late }
          - block: [{ name: Boom, fail: {} }]
            rescue: [meta: flush_handlers, debug: { msg: <<rescued>> }]
          - { name: End, debug: { msg: x }, changed_when: inventory_hostname == 'a', notify: leave }
        post_tasks: [debug: { msg: <<post>> }]
        handlers:
          - { name: included, include_tasks: more.yml }
          - import_tasks: handlers.yml
          - { name: guarded, debug: { msg: <<guarded>> }, when: inventory_hostname == 'b' }
          - { name: once, debug: { msg: <<once>> }, run_once: true }
          - { name: leave, meta: end_host }
    files:
      more.yml: [{ name: More, debug: { msg: <<more>> }, changed_when: true, notify: imported }]
      handlers.yml: [{ name: imported, debug: { msg: <<imported>> } }]
      roles/late/tasks/main.yml: [{ name: Late, debug: { msg: x }, changed_when: true, notify: of late }]
      roles/late/handlers/main.yml: [{ name: of late, debug: { msg: <<of late>> } }]
  failures, with and without force_handlers:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: Change, debug: { msg: x }, changed_when: true, notify: h }
          - { name: Fail, fail: {}, when: inventory_hostname == 'a' }
        handlers: [{ name: h, debug: { msg: <<plain>> } }]
      - hosts: all
        gather_facts: false
        force_handlers: true
        tasks:
          - { name: Change, debug: { msg: x }, changed_when: true, notify: [h, i] }
          - { name: Fail, fail: {}, when: inventory_hostname == 'b' }
        post_tasks: [debug: { msg: <<post>> }]
        handlers:
          - { name: h, debug: { msg: <<forced>> } }
          - { name: i, debug: { msg: <<forced too>> } }
      - hosts: all
        gather_facts: false
        tasks:
          - block:
              - { name: Change, debug: { msg: x }, changed_when: true, notify: [h, i] }
              - meta: flush_handlers
              - debug: { msg: <<not here>> }
            rescue: [debug: { msg: "<<rescued {{ ansible_failed_task.name }}>>" }]
        handlers:
          - { name: h, fail: {} }
          - { name: i, debug: { msg: <<after the failed one>> } }
  the flag forces handlers past a fatal failure:
    args: [--force-handlers]
    playbook:
      - hosts: all
        gather_facts: false
        any_errors_fatal: true
        tasks:
          - { name: Change, debug: { msg: x }, changed_when: true, notify: h }
          - { name: Fail, fail: {}, when: inventory_hostname == 'a' }
          - debug: { msg: <<not here>> }
        handlers: [{ name: h, debug: { msg: <<forced>> } }]
