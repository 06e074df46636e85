# baton run playbooks/reboot.yml -i inventory.yml [--limit HOST]
- name: Reboot the nodes
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_reboot]
