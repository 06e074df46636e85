hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  blocks, rescues and always:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - block:
              - { name: "Boom {{ 1 + 1 }}", ansible.builtin.fail: { msg: why }, when: inventory_hostname != 'c' }
              - debug: { msg: <<block>> }
            rescue:
              - debug:
                  {
                    msg: "<<{{ ansible_failed_task.name }} {{ ansible_failed_task.action }} {{ ansible_failed_result.msg }} {{ ansible_play_hosts }}>>",
                  }
            always: [debug: { msg: <<always>> }]
          - block:
              - block: [{ name: Inner, fail: {} }]
                always: [debug: { msg: <<inner always>> }]
              - debug: { msg: <<not here>> }
            rescue: [debug: { msg: <<outer rescue>> }]
          - block:
              - block: [{ name: Inner, fail: {} }]
                rescue: [{ name: In rescue, fail: {} }]
            rescue: [debug: { msg: "<<{{ ansible_failed_task.name }}>>" }]
          - block: [{ name: Undefined, debug: { msg: "{{ nothing }}" } }]
            rescue: [debug: { msg: <<undefined is rescued>> }]
          - block: [{ name: Ignored, fail: {} }]
            rescue: [debug: { msg: <<not here>> }]
            ignore_errors: true
          - block: [{ name: Last, fail: {}, when: inventory_hostname == 'a' }]
            always:
              - debug: { msg: "<<{{ ansible_play_hosts }}>>" }
              - { name: In always, fail: {}, when: inventory_hostname == 'b' }
              - debug: { msg: <<end of always>> }
          - debug: { msg: "<<{{ ansible_play_hosts }} of {{ ansible_play_hosts_all }}>>" }
      - hosts: all
        gather_facts: false
        tasks: [debug: { msg: "<<{{ ansible_play_hosts }} {{ ansible_play_batch }} of {{ ansible_play_hosts_all }}>>" }]
  any_errors_fatal takes all hosts into the rescue, and else ends the run:
    playbook:
      - hosts: all
        gather_facts: false
        any_errors_fatal: true
        tasks:
          - { name: Ignored, fail: {}, ignore_errors: true }
          - block: [{ name: One, fail: {}, when: inventory_hostname == 'a' }, debug: { msg: <<not here>> }]
            rescue: [debug: { msg: <<rescue>> }]
          - block: [{ name: Two, fail: {}, when: inventory_hostname == 'b' }, debug: { msg: <<not here>> }]
            always: [debug: { msg: <<always>> }]
          - debug: { msg: <<not here>> }
      - { hosts: all, gather_facts: false, tasks: [debug: { msg: <<not here>> }] }
  max_fail_percentage must be exceeded:
    inventory: "h[1:8] ansible_connection=local\n"
    playbook:
      - hosts: all
        gather_facts: false
        serial: 4
        max_fail_percentage: 25
        tasks:
          - block: [{ name: Rescued, fail: {} }]
            rescue: [debug: { msg: <<rescue>> }]
          - { name: One, fail: {}, when: "inventory_hostname in ['h1', 'h5']" }
          - debug: { msg: <<a quarter>> }
          - { name: Two, fail: {}, when: inventory_hostname == 'h6' }
          - debug: { msg: <<end>> }
      - { hosts: all, gather_facts: false, tasks: [debug: { msg: <<not here>> }] }
  a batch that fails whole ends the run:
    playbook:
      - hosts: all
        gather_facts: false
        serial: 1
        tasks: [{ name: Fail, fail: {}, when: inventory_hostname == 'b' }, debug: { msg: <<end>> }]
      - { hosts: all, gather_facts: false, tasks: [debug: { msg: <<not here>> }] }
  a run_once failure fails every host:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - block: [{ name: Once, fail: {}, run_once: true }]
            rescue: [debug: { msg: <<rescue>> }]
          - { name: Again, fail: {}, run_once: true }
          - debug: { msg: <<not here>> }
    differs:
      reason: When a `run_once` task fails in a block, every host runs the rescue. Ansible rescues the first host, and drops the others without a word.
      baton:
        said.b: &rescued ["debug: ok", rescue]
        said.c: *rescued
        recap.b: &one { ok: 1, changed: 0, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0 }
        recap.c: *one
  unreachable hosts:
    inventory: "a ansible_connection=local\nb ansible_connection=local\nc ansible_host=127.0.0.1 ansible_port=1\n"
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: Ignored, ping: {}, ignore_unreachable: true, register: r, when: inventory_hostname == 'c' }
          - debug: { msg: "<<{{ r is unreachable }} {{ r is failed }}>>" }
          - block: [{ name: Lost, ping: {}, ignore_errors: true, when: inventory_hostname == 'c' }]
            rescue: [debug: { msg: <<not here>> }]
            always: [debug: { msg: <<always>> }]
          - { name: Fail, fail: {}, when: inventory_hostname == 'b' }
      - { hosts: all, gather_facts: false, tasks: [debug: { msg: <<next play>> }] }
  clearing errors in the play that had them:
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: Fail, fail: {}, when: inventory_hostname == 'b' }
          - meta: clear_host_errors
          - debug: { msg: <<same play>> }
      - { hosts: all, gather_facts: false, tasks: [debug: { msg: <<next play>> }] }
  changed_when, failed_when and until:
    playbook:
      - hosts: a
        gather_facts: false
        tasks:
          - { name: Excused, command: "false", register: r, failed_when: r.rc > 1, changed_when: [r.rc == 1, false] }
          - debug: { msg: "<<{{ r.failed }} {{ r.changed }} {{ r.failed_when_result }}>>" }
          - { name: Blamed, command: "true", register: r, failed_when: [r.rc == 0, true], ignore_errors: true }
          - debug: { msg: "<<{{ r.failed }} {{ r.changed }} {{ r.failed_when_result }}>>" }
          - { name: Broken, debug: { msg: x }, failed_when: nothing.x, ignore_errors: true }
          - { name: Not excused, debug: { msg: "{{ nothing }}" }, failed_when: false, ignore_errors: true }
          - {
              name: Third time,
              shell: "echo x >>{{ playbook_dir }}/n; wc -l <{{ playbook_dir }}/n",
              register: r,
              until: r.stdout == '3',
              delay: 0,
            }
          - debug: { msg: "<<{{ r.attempts }}>>" }
          - {
              name: Gives up,
              shell: "echo x >>{{ playbook_dir }}/m; wc -l <{{ playbook_dir }}/m",
              register: r,
              until: false,
              retries: 2,
              delay: 0,
              ignore_errors: true,
            }
          - debug: { msg: "<<{{ r.attempts }} {{ r.stdout }} {{ r.failed }}>>" }
          - {
              name: Retries alone,
              shell: "echo x >>{{ playbook_dir }}/k; test $(wc -l <{{ playbook_dir }}/k) = 2",
              register: r,
              retries: 4,
              delay: 0,
            }
          - debug: { msg: "<<{{ r.attempts }}>>" }
          - { name: Attempts, debug: { msg: x }, register: r, until: r.attempts == 2, delay: 0 }
          - debug: { msg: "<<{{ r.attempts }}>>" }
          - {
              name: No retries,
              debug: { msg: x },
              register: r,
              until: false,
              retries: 0,
              delay: 0,
              ignore_errors: true,
            }
          - debug: { msg: "<<{{ r.attempts | default('none') }} {{ r.failed }}>>" }
          - {
              name: Until accepts a failure,
              command: "false",
              register: r,
              until: r.rc == 1,
              delay: 0,
              ignore_errors: true,
            }
          - { name: Skipped, debug: { msg: x }, register: r, when: [true, 1 == 2] }
          - debug: { msg: "<<{{ r | dictsort }}>>" }
  what a failed task leaves behind:
    trace: false
    playbook:
      - hosts: a
        gather_facts: false
        tasks:
          - { name: Fact, set_fact: { x: 1 }, failed_when: x == 1, ignore_errors: true }
          - { name: Facts, set_fact: { "y{{ item }}": 1 }, loop: [1, 2], failed_when: item == 2, ignore_errors: true }
          - {
              name: Count,
              set_fact: { n: "{{ n | default(0) + 1 }}" },
              until: n == 2,
              retries: 2,
              delay: 0,
              ignore_errors: true,
            }
          - debug: { msg: "<<{{ x is defined }} {{ y1 is defined }} {{ y2 is defined }} {{ n | default('none') }}>>" }
          - { name: Bad condition, debug, when: nothing.x, register: r, ignore_errors: true }
          - { name: Bad option, debug: { msg: "{{ nothing }}" }, register: s, ignore_errors: true }
          - { name: Bad list, debug, loop: "{{ nothing }}", register: t, ignore_errors: true }
          - { name: Bad item, debug: { msg: "{{ item.x }}" }, loop: [1, { x: 1 }], register: u, ignore_errors: true }
          - debug:
              {
                msg: "<<{{ [r, s, t, u] | map(attribute='failed') }} {{ u.results | length }} {{ t.results is defined }}>>",
              }
          - {
              name: Changed loop,
              command: "{{ item }}",
              loop: ["true", "false"],
              register: r,
              ignore_errors: true,
              notify: h,
            }
          - debug: { msg: "<<{{ r.changed }}>>" }
          - block: [{ name: Changed, command: "false" }]
            rescue: [debug: { msg: "<<{{ ansible_failed_result.rc }}>>" }]
        handlers: [{ name: h, debug: { msg: <<handler>> } }]
  an unreachable host under any_errors_fatal:
    inventory: "a ansible_connection=local\nc ansible_host=127.0.0.1 ansible_port=1\n"
    playbook:
      - hosts: all
        gather_facts: false
        any_errors_fatal: true
        tasks:
          - block: [{ name: Lost, ping, when: inventory_hostname == 'c' }]
            always: [debug: { msg: <<always>> }]
          - debug: { msg: <<not here>> }
  failures in one play and batches of the next:
    inventory: "h[1:4] ansible_connection=local\n"
    playbook:
      - {
          hosts: all,
          gather_facts: false,
          tasks: [{ name: Fail, fail, when: "inventory_hostname in ['h1', 'h2', 'h3']" }],
        }
      - { hosts: h1, gather_facts: false, tasks: [debug: { msg: <<not here>> }] }
      - {
          hosts: all,
          gather_facts: false,
          serial: 2,
          max_fail_percentage: 0,
          tasks: [debug: { msg: "<<{{ ansible_play_batch }}>>" }],
        }
