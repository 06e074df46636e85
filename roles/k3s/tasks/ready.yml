- name: Wait until the node is ready
  k3s_node: { state: ready }
