- name: Make the cluster match the inventory, a host at a time
  hosts: k3s_cluster
  gather_facts: false
  serial: 1
  roles: [k3s]
