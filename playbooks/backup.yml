# baton run playbooks/backup.yml -i inventory.yml [-e k3s_backup=FILE]
- name: Back the cluster up
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_backup]
