- name: Find the active firewalls
  shell: |
    if LC_ALL=C ufw status | grep -qx 'Status: active'; then echo ufw; fi
    if firewall-cmd --state >/dev/null; then echo firewalld; fi
    # Neither of those, nor iptables, uses this table. One that lets everything in needs no rules.
    if nft list table inet filter | grep -Eqw 'drop|reject'; then echo nftables; fi
  register: k3s_prepare_firewalls
  when: manage_firewall | default(true) | bool
  check_mode: false
  changed_when: false

- name: Read the addresses of all nodes, outside --limit too
  include_tasks: describe-node.yml
  for_hosts: "{{ k3s_prepare_cluster }}"
  when: ansible_play_hosts | map('extract', hostvars, 'k3s_prepare_firewalls') | selectattr('stdout', 'defined') | selectattr('stdout') | list

- name: Open the firewall
  include_tasks: "{{ k3s_prepare_firewall }}.yml"
  loop: "{{ k3s_prepare_firewalls.stdout_lines | default([]) }}"
  loop_control: { loop_var: k3s_prepare_firewall }
