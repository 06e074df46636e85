# One server that also runs the pods. It keeps its data in SQLite.
k3s_cluster:
  hosts:
    solo: { ansible_host: 192.0.2.11, k3s_control_node: true }
  vars:
    ansible_user: ops
