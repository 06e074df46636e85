# baton run playbooks/site.yml -i inventory.yml
- name: Make the cluster match the inventory
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s]
