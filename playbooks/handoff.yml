# baton run playbooks/handoff.yml -i inventory.yml [-e k3s_handoff=HOST]
- name: Make another server the primary
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_handoff]
