# baton run playbooks/shrink.yml -i inventory.yml --limit HOST [-e k3s_handoff=auto]
- name: Remove nodes from the cluster
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_shrink]
