# baton run playbooks/replace.yml -i inventory.yml --limit HOST -e k3s_confirm=destroy
- name: Wipe nodes and join them again
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_replace]
