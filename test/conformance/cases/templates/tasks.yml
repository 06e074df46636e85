hosts: []
cases:
  lookups serve as loops, and what a host says stays text:
    inventory: "[web]\ntick\ntrick\n[db]\ntrick\n[all:vars]\nansible_connection=local\n"
    files:
      files/a.txt: a
      files/b.txt: b
      files/said: "{{ 6 * 7 }}"
      vars/found.yml: "found: 1"
    playbook:
      - hosts: tick
        gather_facts: false
        vars:
          users: [{ name: a, keys: [k1, k2] }, { name: b, keys: [] }]
          n: 2
        tasks:
          - { debug: { msg: "<<{{ item }}>>" }, with_items: [[1, [2]], 3] }
          - { debug: { msg: "<<{{ item }}>>" }, with_list: [[1, 2], 3] }
          - { debug: { msg: "<<{{ item }}>>" }, with_dict: { a: 1 } }
          - { debug: { msg: "<<{{ item }}>>" }, with_indexed_items: [[a, b], c] }
          - { debug: { msg: "<<{{ item }}>>" }, with_nested: [[1, 2], "{{ users[0]['keys'] }}"] }
          - { debug: { msg: "<<{{ item }}>>" }, with_together: [[1, 2], [a]] }
          - { debug: { msg: "<<{{ item }}>>" }, with_subelements: ["{{ users }}", keys] }
          - { debug: { msg: "<<{{ item }}>>" }, with_sequence: "start=0 end={{ n }} format=n%02d" }
          - { debug: { msg: "<<{{ item }}>>" }, with_community.general.flattened: [1, [2, [3]]] }
          - { debug: { msg: "<<{{ item }}>>" }, with_random_choice: [only] }
          - { debug: { msg: "<<{{ item }}>>" }, with_file: [a.txt, said] }
          - { debug: { msg: "<<{{ item }}>>" }, with_lines: cat files/said }
          - { debug: { msg: "<<{{ item }}>>" }, with_inventory_hostnames: ["all:!db"] }
          - { debug: { msg: "<<{{ item | basename }}>>" }, with_fileglob: "a.*" }
          - { debug: { msg: "<<{{ item | basename }}>>" }, with_first_found: ["{{ missing }}.txt", b.txt] }
          - { include_vars: "{{ item }}", with_first_found: [{ files: [nope.yml, found.yml] }] }
          - debug: { msg: "<<{{ found }} {{ query('inventory_hostnames', 'web') | sort }} {{ vars['n'] }}>>" }
          - { command: "cat {{ playbook_dir }}/files/said", register: said }
          - set_fact: { kept: "{{ said.stdout }}", start: "{{ '2021' | to_datetime('%Y') }}" }
          - debug: { msg: "<<{{ kept }} {{ hostvars.tick.kept }} {{ item }}>>" }
            with_items: "{{ said.stdout_lines }}"
          - debug: { msg: "<<{{ (('2022' | to_datetime('%Y')) - start).days }}>>" }
