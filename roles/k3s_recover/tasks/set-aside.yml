- name: Stop the server and set its data aside, so that it can form no second quorum
  k3s_datastore: { state: set_aside }
