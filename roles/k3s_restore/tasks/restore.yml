- name: Stop the server, which would found a cluster with the files that it is about to get
  k3s_datastore: { state: stopped }

- import_role: { name: k3s_install, tasks_from: prepare }
  when: k3s_host.state != 'member'

- name: Make it the primary
  k3s_join_address: { stage: joining }
  when: k3s_host.state == 'member'

- name: Restore the backup
  k3s_datastore: { state: restored }
