# Makes the cluster match the inventory: install, extend, reconfigure and shrink.
- import_tasks: converge.yml
  when: k3s_build_cluster | default(true) | bool

- name: Take the hosts that stand alone, one at a time
  include_tasks: converge.yml
  for_hosts: "{{ ansible_play_batch }}"
  serial: 1
  vars: { k3s_in_turn: true }
  when: not k3s_build_cluster | default(true) | bool
