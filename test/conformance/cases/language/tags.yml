hosts: []
defaults:
  trace: true
  inventory: "[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n"
files:
  tagged.yml:
    - hosts: a
      gather_facts: false
      vars: { chosen: [x, z] }
      roles: [{ role: r, tags: role }]
      tasks:
        - { name: Plain, debug: { msg: x } }
        - { name: X, debug: { msg: x }, tags: x }
        - { name: Always, debug: { msg: x }, tags: always }
        - { name: Never, debug: { msg: x }, tags: [never, rare] }
        - { name: Commas, debug: { msg: x }, tags: "y, z" }
        - { name: Templated, debug: { msg: x }, tags: "{{ chosen }}" }
        - block: [{ name: In block, debug: { msg: x }, tags: y, changed_when: true, notify: h }]
          always: [{ name: In always, debug: { msg: x } }]
          tags: x
        - { import_tasks: two.yml, tags: x }
        - { name: Include, include_tasks: two.yml, tags: x }
        - { name: Apply, include_tasks: { file: two.yml, apply: { tags: x } }, tags: always }
        - block: [{ name: Include in a block, include_tasks: two.yml }]
          tags: x
        - {
            name: Tags,
            debug: { msg: "<<{{ ansible_run_tags | sort }} {{ ansible_skip_tags | sort }}>>" },
            tags: always,
          }
      handlers: [{ name: h, debug: { msg: x }, tags: y }]
    - {
        hosts: a,
        tags: play,
        gather_subset: "!all,!min",
        tasks: [{ name: Of a tagged play, debug: { msg: x }, tags: x }],
      }
  two.yml: [{ name: Untagged one, debug: { msg: x } }, { name: Inner, debug: { msg: x }, tags: inner }]
  roles/r/meta/main.yml: { dependencies: [dep] }
  roles/r/tasks/main.yml: [{ name: First, debug: { msg: x } }, { name: Second, debug: { msg: x } }]
  roles/dep/tasks/main.yml: [{ name: Dependency, debug: { msg: x } }]
cases:
  all: { playbook: &tagged [import_playbook: tagged.yml] }
  one tag: { playbook: *tagged, args: [--tags, x] }
  a role's, an inner one and one beside never: { playbook: *tagged, args: [--tags, "role,inner,rare"] }
  skipping: { playbook: *tagged, args: [--skip-tags, "y,always"] }
  untagged: { playbook: *tagged, args: [--tags, untagged] }
  tagged: { playbook: *tagged, args: [--tags, tagged, --skip-tags, x] }
  starting in a role: { playbook: *tagged, args: [--start-at-task, "r : Sec*", --tags, "role,play"] }
  starting in a block: { playbook: *tagged, args: [--start-at-task, In block] }
  starting in a later play: { playbook: *tagged, args: [--start-at-task, Of a tagged play] }
