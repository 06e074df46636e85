# baton run playbooks/recover.yml -i inventory.yml [-e k3s_dead=HOST,HOST] -e k3s_confirm=destroy
- name: Recover from lost quorum
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_recover]
