# baton run playbooks/extend.yml -i inventory.yml --limit HOST
- name: Add nodes to the cluster
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_extend]
