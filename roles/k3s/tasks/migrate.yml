- name: Move from SQLite to etcd
  k3s_datastore: { state: migrated }
