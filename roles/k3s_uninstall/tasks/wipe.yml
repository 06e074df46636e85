# It refuses while the cluster still lists the host.
- name: Wipe the host
  k3s_wipe: {}
