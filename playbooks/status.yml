# baton status -i inventory.yml runs this, and prints its result as a table.
- name: Check that the cluster is healthy
  hosts: "{{ k3s_cluster_group | default('k3s_cluster' if 'k3s_cluster' in groups else 'all') }}"
  gather_facts: false
  strategy: linear
  tasks:
    - name: Read the cluster
      k3s_status: {}
