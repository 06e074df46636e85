# Three servers on embedded etcd. The cluster survives the loss of any one.
k3s_cluster:
  hosts:
    tick: { ansible_host: 192.0.2.11 }
    trick: { ansible_host: 192.0.2.12 }
    track: { ansible_host: 192.0.2.13 }
  vars:
    ansible_user: ops
    k3s_control_node: true
    k3s_release_version: v1.34.3+k3s1
