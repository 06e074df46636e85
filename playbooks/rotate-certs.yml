# baton run playbooks/rotate-certs.yml -i inventory.yml
- name: Rotate the certificates
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  roles: [k3s_rotate_certs]
