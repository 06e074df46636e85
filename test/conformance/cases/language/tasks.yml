hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
cases:
  loops and their results:
    playbook:
      - hosts: a
        gather_facts: false
        vars: { xs: [1, 2, 3], name: thing, users: [{ name: u, keys: [k, l] }] }
        tasks:
          - { name: Loop, debug: { msg: "{{ item }}" }, loop: "{{ xs }}", when: item != 2, register: r }
          - debug:
              {
                msg: "<<{{ r.keys() | sort }} {{ r.results[0].keys() | sort }} {{ r.results[1].keys() | sort }} {{ r.msg }}>>",
              }
          - { name: Empty, debug: { msg: x }, loop: [], register: r }
          - debug: { msg: "<<{{ r | dictsort }}>>" }
          - { name: All skipped, debug: { msg: x }, loop: [1], when: false, register: r }
          - debug: { msg: "<<{{ r.keys() | sort }} {{ r.skipped }} {{ r.msg }}>>" }
          - { name: One fails, fail: {}, loop: [1, 2], when: item == 1, register: r, ignore_errors: true }
          - debug: { msg: "<<{{ r.failed }} {{ r.msg }} {{ r.results | length }}>>" }
          - { name: Guarded, debug: { msg: x }, loop: "{{ nothing }}", when: nothing is defined }
          - { name: No list, debug: { msg: x }, loop: "{{ name }}", ignore_errors: true }
          - { name: Sum, set_fact: { sum: "{{ sum | default(0) + item }}" }, loop: "{{ xs }}" }
          - { name: Earlier, debug: { msg: "<<{{ sum }} {{ e.msg is defined }}>>" }, loop: [1, 2], register: e }
          - debug:
              {
                msg: "<<{{ i }} {{ thing }} {{ ansible_loop_var }} {{ ansible_index_var }} {{ ansible_loop | dictsort }}>>",
              }
            loop: [p, q]
            loop_control: { loop_var: "{{ name }}", index_var: i, extended: true, label: "{{ i }}" }
          - {
              debug: { msg: "<<{{ ansible_loop.allitems is defined }}>>" },
              loop: [1],
              loop_control: { extended: true, extended_allitems: false },
            }
          - {
              name: Break,
              debug: { msg: "{{ item }}" },
              loop: "{{ xs }}",
              register: r,
              loop_control: { break_when: [r.msg == 2] },
            }
          - debug: { msg: "<<{{ r.results | length }} {{ r.results[-1].keys() | sort }}>>" }
          - { debug: { msg: "<<{{ doubled }}>>" }, loop: [1, 2], vars: { doubled: "{{ item * 2 }}" } }
          - { name: Omit, debug: { msg: "<<{{ item }}>>" }, loop: [1, "{{ omit }}", ~, [2]] }
          - { name: Ignored by item, fail: {}, loop: [1, 2], ignore_errors: "{{ item > 0 }}" }
          - { name: Until by item, debug: { msg: x }, loop: [1, 2], register: r, until: r.attempts == item, delay: 0 }
          - debug: { msg: "<<{{ r.results | map(attribute='attempts') }}>>" }
  with_ and a lookup:
    files: { files/one.txt: "1", files/two.txt: "2" }
    playbook:
      - hosts: a
        gather_facts: false
        vars: { xs: [1, [2, [3]]], users: [{ name: u, keys: [k, l] }] }
        tasks:
          - { debug: &item { msg: "<<{{ item }}>>" }, with_items: "{{ xs }}" }
          - { debug: *item, with_items: word }
          - { debug: *item, with_items: ["{{ xs }}", 4] }
          - { debug: *item, with_list: "{{ xs }}" }
          - { debug: *item, with_dict: { k: v, l: w } }
          - { debug: *item, with_nested: [[1, 2], [a]] }
          - { debug: *item, with_together: [[1, 2], [a]] }
          - { debug: *item, with_indexed_items: [a, b] }
          - { debug: *item, with_sequence: start=1 end=3 stride=2 }
          - { debug: *item, with_subelements: ["{{ users }}", keys] }
          - { debug: *item, with_community.general.flattened: "{{ xs }}" }
          - { debug: *item, with_ansible.builtin.items: [[5]] }
          - { debug: *item, with_inventory_hostnames: "all:!a" }
          - { debug: { msg: "<<{{ item | basename }}>>" }, with_fileglob: ["o*.txt"] }
          - { debug: { msg: "<<{{ item | basename }}>>" }, with_first_found: ["{{ nothing }}.txt", none.txt, two.txt] }
  forms of options:
    files: { vars/v.yml: { v: 1 }, t.yml: [debug: msg=<<included>>] }
    playbook:
      - hosts: a
        gather_facts: false
        vars: { word: "two words", options: { msg: <<from a mapping>> }, module: debug, key: made }
        tasks:
          - debug: msg="<<{{ word }} x=1>>"
          - debug: msg=<<{{ word | replace('o w', '=') }}>> verbosity=0
          - { debug, args: "{{ options }}" }
          - { debug: msg=<<own>>, args: { msg: <<args>> } }
          - action: debug msg=<<action>>
          - action: { module: debug, msg: <<module>> }
          - action: { module: debug, args: { msg: <<module args>> } }
          - { name: Chosen, action: "{{ module }} msg=<<chosen>>" }
          - ansible.legacy.debug: msg=<<legacy>>
          - set_fact: n=1 b=true s='a b' l={{ [1] }}
          - { name: Key, set_fact: { "{{ key }}_name": 1, gone: "{{ omit }}" } }
          - debug: { msg: "<<{{ [n, b, s, l, made_name, gone is defined] }}>>" }
          - include_vars: file=v.yml name=under
          - include_tasks: file=t.yml
          - { command: "echo a=b chdir=/ {{ under.v }}", register: r }
          - debug: msg=<<{{ r.stdout }}>>
  module_defaults:
    files:
      t.yml: [debug: ]
      roles/r/tasks/main.yml: [debug: ]
    playbook:
      - hosts: a
        gather_facts: false
        vars: { options: { msg: <<templated>> } }
        module_defaults:
          ansible.builtin.debug: { msg: "<<play {{ item | default('') }}>>" }
          command: { chdir: /usr }
          assert: { that: [true] }
        roles: [r, { role: r, x: 1, module_defaults: { debug: { msg: <<role>> } } }]
        tasks:
          - { debug, loop: [1] }
          - debug: msg=<<own>>
          - { debug, args: "{{ options }}" }
          - include_tasks: t.yml
          - block: [debug: , include_tasks: t.yml, { command: pwd, register: r }]
            module_defaults: [debug: { msg: <<block>> }]
          - { debug, module_defaults: { debug: "{{ options }}" } }
          - { command: pwd, register: s, module_defaults: { command: {} } }
          - { name: Required, assert, changed_when: true, notify: h }
          - debug: msg="<<{{ r.stdout }} {{ s.stdout == '/usr' }}>>"
        handlers: [{ name: h, debug }]
  control modules:
    playbook:
      - hosts: a
        gather_facts: false
        vars: { x: { y: 1 }, keys: "{{ r.keys() | reject('in', ['exception']) | sort }}" }
        tasks:
          - { assert: { that: [x.y == 1, x is mapping], success_msg: fine }, register: r }
          - debug: { msg: "<<{{ keys }} {{ r.msg }}>>" }
          - { assert: { that: [true, x.y == 2], fail_msg: [one, two] }, register: r, ignore_errors: true }
          - debug: { msg: "<<{{ keys }} {{ r.msg }} {{ r.assertion }} {{ r.evaluated_to }}>>" }
          - { assert: that=nothing, register: r, ignore_errors: true }
          - { fail, register: r, ignore_errors: true }
          - debug: { msg: "<<{{ keys }} {{ r.msg }}>>" }
          - { debug: var=x.y, register: r }
          - debug: { msg: "<<{{ keys }} {{ r['x.y'] }}>>" }
          - { debug: var=nothing, no_log: true }
          - { debug: { msg: x, verbosity: 1 }, register: r }
          - debug: { msg: "<<{{ r is skipped }}>>" }
          - { set_fact: { kept: 1.0, cacheable: true }, register: r }
          - debug: { msg: "<<{{ keys }} {{ kept }} {{ ansible_facts.kept is defined }}>>" }
          - meta: clear_facts
          - debug: { msg: "<<{{ kept }} {{ ansible_facts }}>>" }
          - { pause: { prompt: Go on }, register: r }
          - debug:
              {
                msg: "<<{{ keys | reject('eq', 'warnings') | reject('match', 'std.*_lines') }} {{ r.user_input }} {{ r.echo }}>>",
              }
          - { pause: seconds=1, register: r }
          - debug: { msg: "<<{{ r.delta >= 1 }} {{ r.stdout is match('Paused for [0-9.]+ seconds') }}>>" }
          - { ping: data=hello, register: r }
          - debug: { msg: "<<{{ r.ping }}>>" }
          - { ping: data=crash, ignore_errors: true }
          - { set_stats: { data: { n: 1 } }, register: r }
          - debug: { msg: "<<{{ r.ansible_stats | dictsort }}>>" }
