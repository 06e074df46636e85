# baton run playbooks/restore.yml -i inventory.yml [-e k3s_backup=FILE] [-e k3s_confirm=destroy]
- name: Restore the cluster
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_restore]
