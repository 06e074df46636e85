- name: Reset etcd to this one server, keeping its data
  k3s_datastore: { state: reset }
